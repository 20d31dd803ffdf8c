package login

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAKeptTokenIsRenewed(t *testing.T) {
	dir := t.TempDir()
	for name, value := range map[string]string{"PATH": dir, "HOME": dir, "GH_CONFIG_DIR": dir, "GH_TOKEN": "", "GITHUB_TOKEN": ""} {
		t.Setenv(name, value)
	}
	ghSays := func(script string) {
		if err := os.WriteFile(filepath.Join(dir, "gh"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	ghSays("echo first")
	kept, err := Site("github.com").Keep(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		gh    string
		after time.Duration
		want  string
	}{{"echo second", time.Minute, "first"}, {"echo second", 5 * time.Minute, "second"}, {"exit 1", time.Hour, "second"}} {
		ghSays(step.gh)
		if kept.asked = kept.asked.Add(-step.after); kept.Token() != step.want {
			t.Errorf("after %s the token is %q, want %q", step.after, kept.Token(), step.want)
		}
	}
}

func TestAGhThatNeverGivesItsToken(t *testing.T) {
	dir := t.TempDir()
	path := dir + string(os.PathListSeparator) + os.Getenv("PATH")
	for name, value := range map[string]string{"PATH": path, "HOME": dir, "GH_CONFIG_DIR": dir, "GH_TOKEN": "", "GITHUB_TOKEN": ""} {
		t.Setenv(name, value)
	}
	if err := os.WriteFile(filepath.Join(dir, "gh"), []byte("#!/bin/sh\nexec sleep 30"), 0o700); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := Site("github.com").Token(ctx); !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, ErrNone) {
		t.Errorf("got %v, want a time-out and no advice to log in", err)
	}
}
