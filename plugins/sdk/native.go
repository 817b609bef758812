//go:build !wasip1

package sdk

import (
	"github.com/dugout-bots/dugout/plugins/models"
	"github.com/dugout-bots/dugout/runtime/process"
)

func serve() { process.Serve(registry.Module("", models.NewStore(""))) }
