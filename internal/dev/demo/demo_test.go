package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/sandbox"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestStories(t *testing.T) {
	dir := t.TempDir()
	_, err := sandbox.Build(filepath.Join(dir, "bin"))
	scenario.Check(t, err)

	t.Run("every step behaves", func(t *testing.T) {
		var out strings.Builder
		if err := tell(&out, dir, false); err != nil {
			t.Fatalf("%v\n%s", err, &out)
		}
		if strings.ContainsAny(out.String(), "\x1b\r") {
			t.Errorf("plain output holds a terminal's codes:\n%q", &out)
		}
	})
	t.Run("the picture is not stale", func(t *testing.T) {
		kept, err := os.ReadFile("../../../docs/morning.svg")
		scenario.Check(t, err)
		drawn, err := drawMorning(dir)
		scenario.Check(t, err)
		if drawn != string(kept) {
			t.Errorf("docs/morning.svg is stale, and `make picture` redraws it. With real output it would be\n%s", drawn)
		}
	})
}

func TestLayOut(t *testing.T) {
	full := strings.Repeat("→", columns)
	got, err := layOut(full + "\n\n" + full[len("→"):] + styled(red, "ab") + "c\n")
	scenario.Check(t, err)
	want := []line{{{plain, full}}, nil, {{plain, full[len("→"):]}, {red, "a"}}, {{red, "b"}, {plain, "c"}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, text := range []string{styled("5", "blinking"), "\x1b[2J"} {
		if _, err := layOut(text); err == nil {
			t.Errorf("%q was laid out, and cannot be drawn", text)
		}
	}
}
