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
		{"データがありません", "テ\u3099ータか\u3099あり", true},
		{"テ\u3099ータか\u3099ありません", "データがあり", true},
		{"データがありません", "ﾃﾞｰﾀ", true},
		{"この値は\n検証されていません", "値は検証", true},
		{"`w` が nil です", "wがnil", true},
		{"ค่านี้ไม่ได้\u200bตรวจสอบ", "ไม่ได้\nตรวจ", true},
		{"한글 검사", "\u1112\u1161\u11ab\u1100\u1173\u11af", true},
		{"vie\u0302\u0323t", "VIỆT", true},
		{"J\u030c", "ǰ", true},
		{"un<!-- x -->safe", "unsafe", true},
		{"データ", "テータ", false},
		{"nil check", "nilcheck", false},
		{"nil check", "\u200b", false},
		{"nil dereference", "nil.dereference", false},
		{"nil and dereference", "nil dereference", false},
	} {
		thread := &Thread{Comments: []Comment{{Body: c.body}}}
		if got := len((&PullRequest{Threads: []*Thread{thread}}).List(Selector{Match: c.copied}, "", true)) == 1; got != c.want {
			t.Errorf("%q in %q: got %v", c.copied, c.body, got)
		}
	}
}
