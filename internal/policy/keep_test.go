package policy_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/duration"
)

func TestKeep(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"": 30 * duration.Day, "keep = 0": 0, `keep = "0"`: 0, `keep = "0d"`: 0, "keep = 7": 7 * duration.Day,
		`keep = "7"`: 7 * duration.Day, `keep = " 7D "`: 7 * duration.Day, `keep = "12h"`: 12 * time.Hour, "keep = 0.5": 12 * time.Hour,
	} {
		p, refusal := load(t, map[string]string{"safegh/policy.toml": text})
		if refusal != nil || p.Keep() != want {
			t.Errorf("%q keeps for %v (%v), want %v", text, p.Keep(), refusal, want)
		}
	}
}

func TestBadKeepAndNotifyAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"keep = -1": "line 1: keep: this must be", `keep = "forever"`: "line 1: keep: this must be", "keep = true": "line 1: keep: this must be",
		"keep = 1e30": "line 1: keep: this must be", `notify = "notify-send hi"`: "line 1: notify: this must list",
		`notify = ["sleep", 1]`: "line 1: notify: this must list", `notify = [""]`: "line 1: notify: a path is empty",
	} {
		if _, refusal := load(t, map[string]string{"safegh/policy.toml": text}); refusal == nil || !strings.Contains(refusal.Reason, want) {
			t.Errorf("%q gives %v, want %q", text, refusal, want)
		}
	}
}

func TestOnlyTheUserSetsNotifyAndKeep(t *testing.T) {
	p, refusal := load(t, map[string]string{
		"safegh/policy.toml":    `notify = ["~/bin/tell", "$1; x"]`,
		"checkout/.safegh.toml": "notify = [\"./theirs\"]\nkeep = 0",
	})
	if want := []string{os.Getenv("HOME") + "/bin/tell", "$1; x"}; refusal != nil || !slices.Equal(p.Notify, want) {
		t.Errorf("notify is %q (%v), want %q", p.Notify, refusal, want)
	}
	if p.Keep() == 0 || len(p.Notes) != 2 {
		t.Errorf("keep is %v, with the notes %q", p.Keep(), p.Notes)
	}
}
