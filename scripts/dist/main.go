// Dist builds a release's archives and their checksums into bin/dist. It runs at the root of the repository.
//
//	dist [-version v1.2.3] [OS/ARCH...]
//
// The same source, version and Go toolchain give the same bytes on any machine.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	mainPackage = "./cmd/carryover"
	goFlags     = "-trimpath"
	stamp       = "github.com/carryover-memory/carryover/internal/release.stamp"
)

var (
	allPlatforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}
	validVersion = regexp.MustCompile(`^[\w.+-]+$`)
)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the version to stamp (default: what git describe says)")
	flag.Parse()
	platforms := flag.Args()
	if len(platforms) == 0 {
		platforms = allPlatforms
	}
	if err := run(context.Background(), *version, goFlags, platforms, filepath.Join("bin", "dist")); err != nil {
		log.Fatal(err)
	}
}

// run replaces the folder out.
func run(ctx context.Context, version, flags string, platforms []string, out string) (err error) {
	if version == "" {
		if version, err = output(ctx, nil, "git", "describe", "--tags", "--always", "--dirty"); err != nil {
			return fmt.Errorf("no version was given, and %w", err)
		}
	}
	if !validVersion.MatchString(version) {
		return fmt.Errorf("the version %q cannot be part of a file's name", version)
	}
	if err := os.RemoveAll(out); err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range platforms {
		log.Println("building", platform)
		name, archive, err := build(ctx, version, flags, platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

func build(ctx context.Context, version, flags, platform string) (name string, archive []byte, err error) {
	system, arch, _ := strings.Cut(platform, "/")
	if system == "" || arch == "" {
		return "", nil, fmt.Errorf("want a platform such as %s", allPlatforms[0])
	}
	// The builder's own settings must not reach the binary.
	env := []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=" + flags}
	binary, pack, extension := file{name: "carryover", mode: 0o755}, packTar, ".tar.gz"
	if system == "windows" {
		binary.name, pack, extension = "carryover.exe", packZip, ".zip"
	}
	if binary.data, err = compile(ctx, env, version); err != nil {
		return "", nil, err
	}
	notices, err := thirdPartyNotices(ctx, env)
	if err != nil {
		return "", nil, err
	}
	manual, err := readFiles("LICENSE", "README.md", "docs")
	if err != nil {
		return "", nil, err
	}
	folder := strings.Join([]string{"carryover", version, system, arch}, "-")
	archive, err = pack(folder, append([]file{binary, {"THIRD_PARTY_NOTICES", 0o644, notices}}, manual...))
	return folder + extension, archive, err
}

func compile(ctx context.Context, env []string, version string) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "carryover-dist-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "carryover")
	if _, err := output(ctx, env, "go", "build", "-buildvcs=false", "-ldflags=-s -w -X "+stamp+"="+version, "-o", path, mainPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func readFiles(roots ...string) (files []file, err error) {
	for _, root := range roots {
		if err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
				return err
			}
			data, err := os.ReadFile(path)
			files = append(files, file{filepath.ToSlash(path), 0o644, data})
			return err
		}); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func output(ctx context.Context, env []string, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	text, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s failed: %w", program, args[0], err)
	}
	return strings.TrimSpace(string(text)), nil
}
