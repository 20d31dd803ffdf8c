package handoff

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// spelled returns the six fields, each in layout, with the values v0 to v5.
func spelled(layout string) (text string) {
	for field := range fieldCount {
		text += fmt.Sprintf(layout, field, fmt.Sprint("v", int(field)))
	}
	return text
}

var bullets = spelled("- %s: %s\n")

func TestTheFormIsComplete(t *testing.T) {
	if blocks := parse(Form); len(blocks) != 1 || blocks[0].Missing() != nil {
		t.Errorf("got %+v", blocks)
	}
}

func TestColourCodesHideNoField(t *testing.T) {
	path := filepath.Join(t.TempDir(), "STATUS.md")
	if err := os.WriteFile(path, []byte("## Resume\n"+spelled("\x1b[1;32m- %s: %s\x1b[0m\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	if blocks, _ := Find([]string{path}); len(blocks) != 1 || blocks[0].Missing() != nil || blocks[0].Values[OpenIssues] != "v4" {
		t.Errorf("got %+v", blocks)
	}
}

func TestHeadings(t *testing.T) {
	for heading, want := range map[string]bool{
		"# Resume": true, "###### RESUME ##": true, "##Resume": true, "## **Resume**": true, "## 🔁 resume ✅": true, "## :memo: Resume:": true,
		"## 7. Resume": true, "## Resume (2026-01-31)": true, "## Resume 2026-01-31": true, "## Resume - night run": true, "## Resume—auth": true,
		"## _Resume_: auth": true, "## Resume Jan 31": true, "## Resume block": true, "Resume\n======": true, "text\nResume\n---": true, "**Resume**": true,

		"Resume": false, "- Resume": false, "## Resume uploads": false, "## Resume-driven design": false, "## Resumes": false, "## Resumed": false,
		"## How to resume": false, "## Resume.pdf": false, "## **Resume** the job": false, "## Résumé": false, "    ## Resume": false,
		"```\n## Resume": false, "````md\n```\n## Resume": false, "~~~\n## Resume": false, "<!--\n## Resume": false, "- a\n  ```\n  ## Resume": false,
	} {
		blocks := parse(heading + "\n" + bullets)
		whole := len(blocks) == 1 && blocks[0].Missing() == nil
		stray := !want && blocks != nil
		if whole != want || stray {
			t.Errorf("%q gave %+v", heading, blocks)
		}
	}
}

func TestLayouts(t *testing.T) {
	texts := []string{
		strings.ToUpper(bullets),
		"Task: v0\nOutput: v1\nCompleted (2): v2\nDecision(s): v3\nopen-issue: v4\nNext actions: v5\n---\nlater",
		"| Field | Value |\n|---|---|\n" + spelled("| **%s** | %s |\n"),
		"| Task | Outputs | Completed | Decisions | Open issues | Next action |\n|-|-|-|-|-|-|\n| v0 | v1 | v2 | v3 | v4 | v5 |",
		bullets + "- Notes: x\n", bullets + "\nA closing word.\n", bullets + "### Notes\nx\n", bullets + "## Other\n- Task: x\n",
	}
	for _, layout := range []string{
		"* **%s:** %s\r\n", "1. **%s**: %s\r", "2) __%s:__ %s\n\n", "%s: %s\n", "**%s** %s\n", "**%s: %s**\n", "**%s:**%s\n", "- *%s:* %s\n", "- `%s`: %s\n",
		"- [x] %s - %s\n", "• 🎯 **%s** — %s\n", "> - %s：%s\n", "    %s: %s\n", "- <b>%s:</b> %s <!-- hint -->\n", "**%s.** %s\n",
		"### %s\n\n%s\n\n", "## %s:\n%s\n", "### %s: %s\n", "%s\n----\n%s\n\n", "**%s**\n\n%s\n\n", "- %s:\n\t%s\n", "%s | %s\n", "| 1 | %s: | %s |\n",
	} {
		texts = append(texts, spelled(layout))
	}
	for _, text := range texts {
		if blocks := parse("## Resume\n" + text); len(blocks) != 1 || !strings.EqualFold(fmt.Sprint(blocks[0].Values), "[v0 v1 v2 v3 v4 v5]") {
			t.Errorf("%q gave %+v", text, blocks)
		}
	}
}

func TestValues(t *testing.T) {
	for text, want := range map[string]string{
		"- Open issues: a\n  b\nc\n- Next action: x":                     "a\n  b\nc",
		"- Open issues:\n  - a\n    - b\n  - Decision: c\n- Task: x":     "- a\n  - b\n- Decision: c",
		"**Open issues:**\n- Decision: a\n\n**Decisions:** x":            "- Decision: a",
		"- Open issues:\n- a\n- b\n- Next action: x":                     "- a\n- b",
		"### Open issues\na\n\n#### More\nb\n### Notes\nx":               "a\n\n#### More\nb",
		"Open issues:\n```\n# a\nTask: b\n```\nNext action: x":           "```\n# a\nTask: b\n```",
		"- Open issue: a\n- Open issue: #12":                             "a\n#12",
		"| Open issues | a<br>b \\| c |\n| | d |\n| Notes | x |":         "a\nb | c\nd",
		"- Open issues: `a | b` and **c**":                               "`a | b` and **c**",
		"### Open issues\n| Task | Why |\n|-|-|\n| a | b |\n### Task\nx": "| Task | Why |\n|-|-|\n| a | b |",
		"- Open issues:\n- Notes: x":                                     "",
		"- **Open issues:** <!-- list them -->\n\nA closing word.":       "",
		"Open issues are many.":                                          "",
	} {
		if blocks := parse("## Resume\n" + text); len(blocks) != 1 || blocks[0].Values[OpenIssues] != want {
			t.Errorf("%q gave %+v, want %q", text, blocks, want)
		}
	}
}

func TestSeveralBlocks(t *testing.T) {
	blocks := parse("# Resume\n" + bullets + "## Resume (later)\n- Task: x\n- Outputs:\n## Resume: how it works\ntext\n## Resume\n")
	var got []string
	for _, b := range blocks {
		got = append(got, fmt.Sprint(b.Line, len(b.Missing())))
	}
	if fmt.Sprintf("%q", got) != `["1 0" "8 5" "13 6"]` {
		t.Errorf("lines and missing fields are %q", got)
	}
}
