//go:build unix

package cli

import (
	"os"

	"golang.org/x/sys/unix"
)

// standardError returns a duplicate of descriptor 2. Go ends a program that writes to
// that number after its reader has gone, and a server should outlive its log's reader.
func standardError() *os.File {
	const firstFree = 3
	duplicate, err := unix.FcntlInt(uintptr(unix.Stderr), unix.F_DUPFD_CLOEXEC, firstFree)
	if err != nil {
		return os.Stderr
	}
	return os.NewFile(uintptr(duplicate), os.Stderr.Name())
}
