//go:build !linux

package main

import "os"

// peakRSS is not measured here, so its target is reported as missed.
func peakRSS(*os.ProcessState) int64 { return 0 }
