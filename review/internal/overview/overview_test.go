package overview

import "testing"

func TestVerdict(t *testing.T) {
	for body, want := range map[string]string{
		"<!-- ccr-overview-v2 -->\n\n## Copilot review overview\n\n### 🟢 Approval recommended\n\nFine.": Approval,
		"### 🟡 Changes recommended\r\nApproval recommended once it is fixed.":                           "Changes recommended",
		"**Needs a closer look** at the lock.":                                                          "Needs a closer look",
		"<!-- Approval recommended -->\nIt adds a cache.":                                               "",
		"It prints \"Approval recommended\".":                                                           "",
		"":                                                                                              "",
	} {
		if got := Verdict(body); got != want {
			t.Errorf("Verdict(%q) = %q, want %q", body, got, want)
		}
	}
}
