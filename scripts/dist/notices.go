package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var legalFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_][\w-]+)?(\.(md|txt))?$`)

// thirdPartyNotices gathers the licences of Go and of each module that the binary holds.
func thirdPartyNotices(ctx context.Context, env []string) ([]byte, error) {
	listed, err := output(ctx, env, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", mainPackage)
	if err != nil {
		return nil, err
	}
	modules := slices.Compact(slices.Sorted(strings.SplitSeq(listed, "\n")))

	notices := []byte("Carryover is built with Go, whose licence is that of the golang.org/x modules below, and with these modules.\n")
	for _, line := range modules {
		module, folder, _ := strings.Cut(line, "\t")
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return entry.IsDir() || !legalFile.MatchString(entry.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("found no licence in %s", module)
		}
		for _, entry := range entries {
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			notices = fmt.Appendf(notices, "\n==== %s: %s ====\n\n%s", module, entry.Name(), text)
		}
	}
	return notices, nil
}
