package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The go tool denies another module everything in internal, so an example that runs there
// shows that its package can be used.
func TestExamplesRunInAnotherModule(t *testing.T) {
	goFiles(t)
	source, err := filepath.Abs(root)
	check(t, err)
	dir := t.TempDir()
	// With the same requirements, all that it needs is in the module cache.
	manifest := strings.Replace(read(t, "go.mod"), "module "+module, "module example.com/outside", 1)
	write(t, dir, "go.mod", manifest+fmt.Sprintf("\nrequire %s v0.0.0\nreplace %[1]s => %q\n", module, source))
	write(t, dir, "go.sum", read(t, "go.sum"))

	for _, name := range public {
		t.Run(name, func(t *testing.T) {
			path := name + "/example_test.go"
			write(t, dir, path, read(t, path))
			cmd := exec.Command("go", "test", "-v", "-vet=off", "-timeout=1m", "./"+name)
			cmd.Dir = dir
			cmd.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off")
			out, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			if !strings.Contains(string(out), "--- PASS: Example") {
				t.Errorf("%s has no Example with an Output comment\n%s", path, out)
			}
		})
	}
}
