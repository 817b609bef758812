// Command dugout plays, hosts and measures car-soccer matches between bots.
package main

import "github.com/dugout-bots/dugout/cmd/dugout/cli"

func main() { cli.Main(cli.Game{}) }
