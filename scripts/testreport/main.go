// Command testreport reads the output of `go test -json`. It prints what plain
// `go test` would, and then which tests were left out and why. It fails if a
// package did, or if no test ran.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

func main() {
	if err := run(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(in io.Reader, out io.Writer) error {
	r := report{out: out, held: map[string][]event{}, leftOut: map[string][]string{}}
	for decoder := json.NewDecoder(in); decoder.More(); {
		var e event
		if err := decoder.Decode(&e); err != nil {
			return fmt.Errorf("read go test's output: %w", err)
		}
		r.add(e)
	}
	return r.close()
}

// event is described by `go doc cmd/test2json`.
type event struct {
	Action, Package, Test, Output string
}

type report struct {
	out     io.Writer
	held    map[string][]event  // by package, until it ends
	leftOut map[string][]string // tests by reason

	passed, failed, skipped, failedPackages int
}

func (r *report) add(e event) {
	switch {
	case e.Action == "build-output":
		fmt.Fprint(r.out, e.Output)
	case e.Package == "":
	case e.Test == "" && isOutcome(e.Action):
		r.endPackage(e.Package, e.Action == "fail")
	default:
		r.held[e.Package] = append(r.held[e.Package], e)
	}
}

func isOutcome(action string) bool {
	return action == "pass" || action == "fail" || action == "skip"
}

// endPackage prints the output of the package itself, and of its tests that
// failed or never ended, as after a panic or a timeout.
func (r *report) endPackage(name string, failed bool) {
	events := r.held[name]
	delete(r.held, name)
	if failed {
		r.failedPackages++
	}

	outcomes := r.count(events)
	for _, e := range events {
		outcome := outcomes[e.Test]
		if outcome != "pass" && outcome != "skip" && e.Output != "PASS\n" && !strings.HasPrefix(e.Output, "=== ") {
			fmt.Fprint(r.out, e.Output)
		}
	}
}

// logLine matches what a test logs. The last one of a skipped test is its reason.
var logLine = regexp.MustCompile(`^\s+\S+\.go:\d+: (.+)`)

func (r *report) count(events []event) (outcomes map[string]string) {
	outcomes = map[string]string{}
	reasons := map[string]string{}
	for _, e := range events {
		if match := logLine.FindStringSubmatch(e.Output); match != nil {
			reasons[e.Test] = match[1]
		}
		switch e.Action {
		case "pass":
			r.passed++
		case "fail":
			r.failed++
		case "skip":
			r.skipped++
			r.leftOut[reasons[e.Test]] = append(r.leftOut[reasons[e.Test]], e.Package+" "+e.Test)
		}
		if isOutcome(e.Action) && outcomes[e.Test] != "fail" { // a test may run more than once
			outcomes[e.Test] = e.Action
		}
	}
	return outcomes
}

func (r *report) close() error {
	for _, name := range slices.Sorted(maps.Keys(r.held)) {
		r.endPackage(name, true) // go test itself was stopped
	}

	fmt.Fprintf(r.out, "\n%d passed, %d failed, %d skipped\n", r.passed, r.failed, r.skipped)
	if r.skipped == 0 {
		fmt.Fprintln(r.out, "No test was left out.")
	}
	for _, reason := range slices.Sorted(maps.Keys(r.leftOut)) {
		fmt.Fprintf(r.out, "\nNOT RUN, %s\n", cmp.Or(reason, "with no reason given"))
		for _, test := range r.leftOut[reason] {
			fmt.Fprintln(r.out, "    "+test)
		}
	}

	switch {
	case r.failedPackages > 0:
		return fmt.Errorf("failed packages: %d", r.failedPackages)
	case r.passed == 0:
		return errors.New("no test ran")
	}
	return nil
}
