C     Fixed form, with implicit types.
      SUBROUTINE LEGACY(M, N,
C     A comment between continuation lines.
     &                  GRID)
      IMPLICIT REAL*8 (A-H, O-Z)
      DIMENSION GRID(M, N)
      K = M*N ! mark: legacy
      X = GRID(M, N) + K
      END
