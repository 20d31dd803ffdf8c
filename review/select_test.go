package review

import (
	"testing"
)

func TestMatching(t *testing.T) {
	for _, c := range []struct {
		body, copied string
		want         bool
	}{
		{"Possible NIL dereference", "nil Dereference", true},
		{"wraps\r\nover  lines", "wraps over\n   lines", true},
		{"`cfg.Load()` may fail", "cfg.Load() may", true},
		{"cfg.Load() may fail", "`cfg.Load()` may", true},
		{"don’t say “yes”", `don't say "yes"`, true},
		{`don't say "yes"`, "don’t say “yes”", true},
		{"**Bug:** see [the docs](https://example.com) _first_", "Bug: see the docs first", true},
		{"**Bug:** see", "**Bug:** see", true},
		{"> quoted over\n> two lines", "quoted over two", true},
		{`a &lt; b and snake\_case`, "a < b and snake_case", true},
		{"Use `List<T>` or `*ptr`", "List<T> or *ptr", true},
		{"cafe\u0301\u00a0menu", "CAFÉ menu", true},
		{"<details><summary>Fix the <b>nil</b> check</summary><p>a &lt; b</p></details>", "Fix the nil check a < b", true},
		{"first<br>second, ~~not~~ <code>third</code>.", "first second, not third.", true},
		{"nil dereference", "nil.dereference", false},
		{"nil and dereference", "nil dereference", false},
	} {
		thread := &Thread{Comments: []Comment{{Body: c.body}}}
		if got := len(Selector{Match: c.copied}.among([]*Thread{thread})) == 1; got != c.want {
			t.Errorf("%q in %q: got %v", c.copied, c.body, got)
		}
	}
}
