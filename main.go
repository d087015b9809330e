// Command flocktop is top and an inbox for AI coding agents.
package main

import (
	"os"

	"github.com/flocktop/flocktop/internal/cli"
)

func main() {
	os.Exit(cli.Run(cli.Native(), os.Args[1:]))
}
