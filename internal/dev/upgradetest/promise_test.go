package upgradetest

import (
	"encoding/json"
	"regexp"
	"slices"
	"testing"
)

// intended lists where today's output differs by design. What a pattern matches is left out on both sides.
var intended = []struct {
	why    string
	line   *regexp.Regexp
	differ *regexp.Regexp
}{}

// keepsPromise reports whether stdout is what the released build printed, but for added JSON fields.
func keepsPromise(recorded step, stdout string) bool {
	want := recorded.stdout
	for _, change := range intended {
		if change.line.MatchString(recorded.line) {
			want, stdout = change.differ.ReplaceAllString(want, ""), change.differ.ReplaceAllString(stdout, "")
		}
	}
	var old, today any
	areJSON := json.Unmarshal([]byte(want), &old) == nil && json.Unmarshal([]byte(stdout), &today) == nil
	if !areJSON {
		return want == stdout
	}
	return onlyAdds(old, today)
}

// onlyAdds reports whether today is old, with perhaps more fields in its objects.
func onlyAdds(old, today any) bool {
	switch old := old.(type) {
	case map[string]any:
		fields, isObject := today.(map[string]any)
		for key, value := range old {
			if kept, isThere := fields[key]; !isThere || !onlyAdds(value, kept) {
				return false
			}
		}
		return isObject
	case []any:
		items, isList := today.([]any)
		return isList && slices.EqualFunc(old, items, onlyAdds)
	}
	return old == today
}

func TestWhatCountsAsABreak(t *testing.T) {
	for _, c := range []struct {
		name, old, today string
		kept             bool
	}{
		{name: "an added field", old: `[{"a":1}]`, today: `[{"a":1,"b":2}]`, kept: true},
		{name: "a lost field", old: `{"a":null}`, today: `{}`},
		{name: "another value", old: `{"a":1}`, today: `{"a":"1"}`},
		{name: "an added row", old: `[1]`, today: `[1,2]`},
		{name: "null for a list", old: `[]`, today: `null`},
		{name: "an added column", old: "a\tb\n", today: "a\tb\tc\n"},
	} {
		if got := keepsPromise(step{stdout: c.old}, c.today); got != c.kept {
			t.Errorf("%s: got %v, want %v", c.name, got, c.kept)
		}
	}
}
