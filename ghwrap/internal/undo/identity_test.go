package undo

import (
	"testing"

	"github.com/safegh/safegh/ghwrap/internal/write"
)

func TestIdentity(t *testing.T) {
	for id, want := range map[string]string{
		"IC_kwDOAAAAAc4AAAEA":         write.LegacyID("IssueComment", "256"),
		"PRRC_kwDOAAAAAc8AAAABAAAAAA": write.LegacyID("PullRequestReviewComment", "4294967296"),
		"IC_kwABAg":                   write.LegacyID("IssueComment", "2"),
		"I_kwDOAAAAAc4AAAEA":          "I_kwDOAAAAAc4AAAEA",
		"IC_kwDOAAAAAc4A":             "IC_kwDOAAAAAc4A",
		"":                            "",
	} {
		if got := identity(id); got != want {
			t.Errorf("identity(%q) = %q, want %q", id, got, want)
		}
	}
}
