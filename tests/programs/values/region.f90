! A procedure's arguments as an OpenMP region sees them, on three ranks. Rank 2 is the odd one.
module shared
  implicit none
  type cell
    integer :: id
  end type
  character(:), allocatable :: notes(:)
contains
  subroutine sweep(factor, title, words, object, plain, n, table, field)
    real(8) :: factor
    character(*) :: title, words(:)
    class(cell) :: object
    type(cell) :: plain
    integer :: n, i
    real(8) :: table(n, 0:n), field(:), scratch(n)
    scratch = -1
    !$omp parallel do num_threads(2) schedule(static) private(scratch)
    do i = 1, n
      scratch = i
      field(i) = factor * table(i, n) + len_trim(title) + object%id + plain%id ! READY
      field(i) = len_trim(words(i)) - field(i)
    end do
  end subroutine
end module

program region
  use mpi
  use shared
  implicit none
  integer :: rank, odd, ierr
  real(8) :: table(2, 3), field(2)

  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  odd = rank / 2
  table = reshape([1, 2, 3, 4, 5, 6 + odd], [2, 3])
  field = 7
  notes = ['a', 'b']
  call sweep(0.5d0 + odd, 'ab' // achar(iachar('c') + odd), ['a', 'b'], &
             cell(odd), cell(odd), 2, table, field)
  call MPI_Finalize(ierr)
end program
