//go:build !linux

package cputime

import "time"

func descendants() time.Duration { return 0 }
