// Carryover is a memory service for AI agents. This binary is its server and
// its command line.
package main

import (
	"os"

	"github.com/carryover-memory/carryover/cmd/carryover/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
