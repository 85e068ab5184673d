C     FIXED FORM, AS OLD CODES ARE WRITTEN: CALL MPI_INIT IS A COMMENT.
      PROGRAM LEGACY
      IMPLICIT NONE
      INCLUDE 'mpif.h'
      INTEGER ME, IERR, I, KOUNT
      DOUBLE PRECISION A(250), TOTAL
      COMMON /TALLY/ KOUNT
      CALL MPI_INIT(IERR)
      CALL MPI_COMM_RANK(MPI_COMM_WORLD,                                LEG00090
     &                   ME, IERR)
*     A LOOP WITH A LABEL
      DO 10 I = 1, 250
         A(I) = I + 1000 * (ME / 2)
   10 CONTINUE
      TOTAL = 0
      DO 20 I = 1, 5
         KOUNT = KOUNT + 1
         TOTAL = TOTAL + SQRT(A(I))
   20 CONTINUE
      IF (ME .EQ. 0) WRITE (*, '(A, F6.2)') 'TOTAL', TOTAL
      CALL MPI_FINALIZE(IERR)
      END
