package suppressed

import (
	"fmt"
	"strings"
	"testing"
)

func TestIn(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{
			name: "the words outside a title",
			body: "No suppressed findings, low confidence.\n<details>\n<summary>Files</summary>\n\n**a.go:1**\n* A summary.\n</details>",
			want: "",
		},
		{
			name: "fences, and CRLF",
			body: "<details>\r\n<summary>Comments suppressed due to low confidence (2)</summary>  \r\n\r\n**a.go:1**\r\n* One\r\nand more.\r\n````\n" +
				"```\n**x.go:9**\n</details>\n````\n" +
				"**b/c.go:3-5**\n* **Two**: <T> is lost.\n</details>\n\nA footer.",
			want: "a.go:1 One and more.|b/c.go:3 **Two**: <T> is lost.",
		},
		{
			name: "a place and its text on one line",
			body: "<details><summary><b>Suppressed comments (2)</b></summary>\n**a.go:1**: One.\n**Dockerfile:2** * Two.</details>\nAfter.",
			want: "a.go:1 One.|Dockerfile:2 Two.",
		},
		{
			name: "under a heading",
			body: "<details>\n<summary>Review details</summary>\n\n### Suppressed comments (1)\n\n**a.go:7**\n* One.\n\n### Files\n* b.go\n</details>",
			want: "a.go:7 One.",
		},
		{
			name: "a fold for each finding",
			body: "<details>\n<summary>1 previously missed issue</summary>\n<details>\n<summary><img alt=\"x\"> A title</summary>\n\n`a.ts:12`\n\n" +
				"Why.\n</details>\n</details>\nAfter.",
			want: "a.ts:12 A title Why.",
		},
		{
			name: "captions, and a quoted tag",
			body: "<details>\n<summary>Review details</summary>\n\n### Suppressed comments (2)\n\n" +
				"**Previously missed (1)** — in code that is unchanged.\n\n**a.go:7**\n* One `<details>` is open.\n**b.go:8**\n* Two.\n\n" +
				"- **Files reviewed:** 2/2 changed files\n- **Review effort level:** Lite\n</details>\nAfter.",
			want: "a.go:7 One `<details>` is open.|b.go:8 Two.",
		},
		{
			name: "a preamble, and a path that can wrap",
			body: "<details>\n<summary><strong>Previously missed (1)</strong></summary>\n\nIn code that hasn't changed\n\n<details>\n" +
				"<summary>A title</summary>\n\n`a/\u200bb.ts:12`\n\nWhy.\n</details>\n</details>",
			want: "a/b.ts:12 A title Why.",
		},
		{
			name: "fences that are out of step",
			body: "<details>\n<summary>Suppressed comments (3)</summary>\n\n**a.md:1**\n* One.\n```\n```sh\n```\n**a.md:2**\n* Two.\n```\n```\n```\n" +
				"**a.md:3**\n* Three.\n</details>",
			want: "a.md:1 One.|a.md:2 Two.|a.md:3 Three.",
		},
		{
			name: "fewer than the title counts",
			body: "<details>\n<summary>2 previously missed issues</summary>\n\nOne. Two.\n</details>",
			want: " One. Two.| (safegh could read 1 of this review's 2; its page has them all)",
		},
		{
			name: "items with no place",
			body: "<details>\n<summary>Low-confidence comments</summary>\n\n- One.\n- Two.\n</details>",
			want: " One.| Two.",
		},
		{
			name: "a whole file, and a bold word",
			body: "## Suppressed comments\n**docs/a.md**\n* One.\n**Note**\n---\nAfter.",
			want: "docs/a.md One. **Note**",
		},
	} {
		var got []string
		for _, f := range In(c.body) {
			place := f.Path
			if f.Line != 0 {
				place += fmt.Sprint(":", f.Line)
			}
			got = append(got, place+" "+f.Body)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
