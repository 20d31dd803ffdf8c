package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

const module = "github.com/safegh/safegh/"

// Build compiles safegh into dir as `make build` does, and returns its path.
// The current folder must be inside the module.
func Build(dir string) (string, error) { return BuildProgram(dir, "cmd/safegh") }

// BuildProgram is Build for the program in another of the module's folders.
func BuildProgram(dir, source string) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, filepath.Base(source)))
	if err != nil {
		return "", err
	}
	if _, err := goTool("build", "-trimpath", "-o", path, module+source); err != nil {
		return "", err
	}
	return path, noteSources(module + source)
}

// BuildAll compiles every program of the product into dir. One call of the go tool
// reads their packages once, and links them side by side, without a debugger's tables.
func BuildAll(dir string) error {
	const programs = module + "cmd/..."
	if _, err := goTool("build", "-trimpath", "-buildvcs=false", "-ldflags=-w", "-o", dir+"/", programs); err != nil {
		return err
	}
	return noteSources(programs)
}

// noteSources lists the folders of a program's own packages. go test reuses a result
// until a file that the test itself looked at changes, and does not see what a
// compiler that the test started has read.
func noteSources(mainPackage string) error {
	dirs, err := goTool("list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}", mainPackage)
	if err != nil {
		return err
	}
	for dir := range strings.Lines(dirs) {
		if _, err := os.ReadDir(strings.TrimSuffix(dir, "\n")); err != nil {
			return err
		}
	}
	return nil
}

// Racing reports whether this process has the race detector, which the programs that it builds then get too.
func Racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func goTool(args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), &stderr
	if Racing() {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1", "GOFLAGS="+os.Getenv("GOFLAGS")+" -race")
	}
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return string(out), nil
}
