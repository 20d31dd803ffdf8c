package notify_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/notify"
)

// The program cannot go on until the test reads the pipe, so Start has not waited for it.
func TestStartGivesTheItemAndDoesNotWait(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GH_TOKEN", "the token")
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("x", 200_000)
	program := []string{"sh", "-c", `{ echo "$2|$GH_TOKEN"; cat; } >"$1"`, "sh", pipe, "$(id); a b"}
	if err := notify.Start(program, map[string]string{"id": long}); err != nil {
		t.Fatal(err)
	}
	read := make(chan string)
	go func() {
		f, _ := os.Open(pipe)
		defer f.Close()
		text, _ := io.ReadAll(f)
		read <- string(text)
	}()
	select {
	case got := <-read:
		if got != "$(id); a b|\n{\"id\":\""+long+"\"}\n" {
			t.Errorf("the program got %.60q, %d bytes", got, len(got))
		}
	case <-time.After(time.Minute):
		t.Error("the program did not run")
	}
}
