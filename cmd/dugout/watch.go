package main

import "github.com/dugout-bots/dugout/host/series"

func serveWatch(string, series.Options) (func(), error) { return func() {}, nil }
