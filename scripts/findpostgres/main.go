// Command findpostgres prints the folder of the PostgreSQL that the tests would
// start, and fails if there is none.
package main

import (
	"fmt"
	"os"

	"github.com/carryover-memory/carryover/internal/pgtest"
)

func main() {
	programs, err := pgtest.Find()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(programs)
}
