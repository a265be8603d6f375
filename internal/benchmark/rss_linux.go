package main

import (
	"os"
	"syscall"
)

func peakRSS(state *os.ProcessState) int64 { return state.SysUsage().(*syscall.Rusage).Maxrss << 10 }
