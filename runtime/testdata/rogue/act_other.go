//go:build !unix

package main

import "github.com/dugout-bots/dugout/runtime/brain"

func act(brain.Options) {}
