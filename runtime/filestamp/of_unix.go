//go:build unix

package filestamp

import "golang.org/x/sys/unix"

// Of returns the present stamp of a path, following symbolic links.
func Of(path string) Stamp {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil {
		return Stamp{}
	}
	device := uint64(info.Dev) //nolint:unconvert // its type differs between systems
	return Stamp{device: device, inode: info.Ino, size: info.Size, modified: info.Mtim.Nano(), changed: info.Ctim.Nano()}
}
