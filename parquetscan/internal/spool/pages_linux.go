package spool

import "syscall"

// preferHugePages spares a large slab most of its page faults. The kernel may decline.
func preferHugePages(slab []byte) {
	if len(slab) >= 4<<20 {
		_ = syscall.Madvise(slab, syscall.MADV_HUGEPAGE)
	}
}
