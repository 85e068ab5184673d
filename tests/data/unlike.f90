! Two ranks stand at one instruction, where the same names have unlike types.
program unlike
   use mpi
   implicit none
   integer :: me, ierr, one = 7, three(3) = [1, 2, 3]

   call MPI_Init(ierr)
   call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
   if (me == 0) then
      call look(me, 'ab', three(1:2), one)
   else
      call look(me, 'wxyz', three(3:1:-1), three(3:1:-1))
   end if
   call MPI_Finalize(ierr)
contains
   subroutine look(who, text, list, either)
      integer :: who, list(:), either(..)
      character(len=*) :: text
      who = who + len(text) + size(list) + rank(either) ! mark: look
   end subroutine look
end program unlike
