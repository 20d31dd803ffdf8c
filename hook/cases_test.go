package hook_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
)

type commandCase struct{ Command, Rule string }

// loadCases reads the files that testdata/README.md describes.
func loadCases(t testing.TB) []commandCase {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	var cases []commandCase
	for line := range strings.Lines(read("testdata/commands.jsonl")) {
		var c commandCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, commandCase{c.Command, cmp.Or(c.Rule, "pass")})
	}
	paths, _ := filepath.Glob("testdata/cases/*")
	for _, path := range paths {
		rule := ""
		for line := range strings.SplitSeq(read(path), "\n") {
			if heading, ok := strings.CutPrefix(line, "== "); ok {
				rule = heading
			} else if more, ok := strings.CutPrefix(line, "\t"); ok {
				cases[len(cases)-1].Command += "\n" + more
			} else if line != "" && line[0] != '#' {
				cases = append(cases, commandCase{line, rule})
			}
		}
	}
	if len(cases) < 700 {
		t.Fatalf("only %d cases loaded", len(cases))
	}
	return cases
}

func TestCases(t *testing.T) {
	cases, p := loadCases(t), newPlace(t)
	p.GitHub.Inject(fakegithub.Fault{Times: fakegithub.Always, Drop: true})
	for i, c := range cases {
		p.session = strconv.Itoa(i)
		p.lines(c.Rule, c.Command)
	}
}
