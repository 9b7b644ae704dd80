// Apidiff holds Go packages to their released API.
//
//	apidiff check|record FOLDER PACKAGE...
//
// It runs at the root of the module. FOLDER has a file for each package, in the export format of
// golang.org/x/tools, which does not change with the compiler's.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
)

const (
	module = "github.com/carryover-memory/carryover/"
	suffix = ".export.gz"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 4 || (os.Args[1] != "check" && os.Args[1] != "record") {
		log.Fatal("usage: apidiff check|record FOLDER PACKAGE...")
	}
	act, folder := check, os.Args[2]
	if os.Args[1] == "record" {
		act = record
	}
	packages, err := load(os.Args[3:])
	if err == nil {
		err = act(folder, packages)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// load compiles packages, and returns them by their folders in the module.
func load(paths []string) (map[string]*types.Package, error) {
	list := exec.CommandContext(context.Background(), "go", append([]string{"list", "-export", "-f", "{{.ImportPath}}\t{{.Export}}"}, paths...)...)
	list.Stderr = os.Stderr
	listed, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	packages := map[string]*types.Package{}
	for line := range strings.Lines(string(listed)) {
		path, compiled, _ := strings.Cut(strings.TrimSpace(line), "\t")
		open := func(string) (io.ReadCloser, error) { return os.Open(compiled) }
		if packages[strings.TrimPrefix(path, module)], err = importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path); err != nil {
			return nil, err
		}
	}
	return packages, nil
}

func record(folder string, packages map[string]*types.Package) error {
	for name, pkg := range packages {
		var data bytes.Buffer
		zipped, file := gzip.NewWriter(&data), filepath.Join(folder, name+suffix)
		// An empty file set leaves out the positions, so that moving code changes nothing.
		if err := errors.Join(gcexportdata.Write(zipped, token.NewFileSet(), pkg), zipped.Close(), os.MkdirAll(filepath.Dir(file), 0o755)); err != nil {
			return err
		}
		if err := os.WriteFile(file, data.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func check(folder string, packages map[string]*types.Package) error {
	var breaks []error
	err := fs.WalkDir(os.DirFS(folder), ".", func(file string, _ fs.DirEntry, err error) error {
		name, isBaseline := strings.CutSuffix(file, suffix)
		if err != nil || !isBaseline {
			return err
		}
		if packages[name] == nil {
			breaks = append(breaks, fmt.Errorf("%s: the package was removed", name))
			return nil
		}
		released, err := read(filepath.Join(folder, file), module+name)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		for _, change := range apidiff.Changes(released, packages[name]).Changes {
			if !change.Compatible {
				breaks = append(breaks, fmt.Errorf("%s: %s", name, change.Message))
			}
		}
		return nil
	})
	return errors.Join(append(breaks, err)...)
}

func read(file, path string) (*types.Package, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(unzipped, token.NewFileSet(), map[string]*types.Package{}, path)
}
