! Heat diffusion on a plate with cold edges and a heater under each rank's strip.
program heat
   use, intrinsic :: iso_c_binding, only: c_double, c_loc, c_null_ptr, c_ptr
   use, intrinsic :: iso_fortran_env, only: error_unit, output_unit
   use mpi
   use grid
   use options
   implicit none

   integer :: rank, size, nx, step, ierr
   real(c_double) :: alpha, change, residual
   real(c_double), allocatable :: u(:, :), next(:, :)
   real(c_double), allocatable, target :: heating(:)
   type(c_ptr) :: source

   call MPI_Init(ierr)
   call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr) ! mark: start
   call MPI_Comm_size(MPI_COMM_WORLD, size, ierr)
   if (.not. read_options()) then
      if (rank == 0) write (error_unit, '(a)') 'Usage: rankdbg-example [crash|nan|hang|overrun] [STEPS]'
      call MPI_Finalize(ierr)
      stop 2, quiet=.true.
   end if

   nx = columns_of(rank, size)
   allocate (u(0:ny + 1, 0:nx + 1), next(0:ny + 1, 0:nx + 1), heating(nx), source=0.0_c_double)
   heating(nx/2) = 1
   source = c_loc(heating)
   alpha = 0.2_c_double
   residual = 0 ! mark: ready

   do step = 1, steps
      call halo(u, nx, step, rank, size) ! mark: step
      if (strikes('crash', step, rank, size)) source = c_null_ptr
      if (strikes('nan', step, rank, size)) alpha = sqrt(-alpha)
      change = relax(u, next, source, nx, ny, alpha) ! mark: call-relax
      u = next ! mark: relaxed
      call MPI_Allreduce(change, residual, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierr) ! mark: reduce
      residual = sqrt(residual) ! mark: reduced
      if (rank == 0 .and. mod(step, max(1, steps/4)) == 0) then ! mark: residual
         write (output_unit, '(a, i0, a, es10.4)') 'step ', step, ' residual ', residual
         flush (output_unit)
      end if
   end do

   if (rank == 0) write (output_unit, '(a, i0, a)') 'done after ', steps, ' steps' ! mark: done
   call MPI_Finalize(ierr)
end program heat
