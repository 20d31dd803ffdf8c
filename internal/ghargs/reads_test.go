package ghargs_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/sandbox"
	"github.com/safegh/safegh/internal/ghargs"
)

// reference returns each command in `gh help reference` that has none below it, followed by its aliases.
func reference(t *testing.T) [][]string {
	s, err := sandbox.New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	out, err := s.Command(s.GH, "help", "reference").Output()
	if err != nil {
		t.Fatal(err)
	}
	var commands [][]string
	heading, previous := regexp.MustCompile(`^##+ gh ([a-z-]+(?: [a-z][a-z-]*)*)(?: |$)`), ""
	for line := range strings.SplitSeq(string(out), "\n") {
		last := len(commands) - 1
		if match := heading.FindStringSubmatch(line); match != nil {
			if last >= 0 && strings.HasPrefix(match[1], commands[last][0]+" ") {
				commands = commands[:last]
			}
			commands = append(commands, match[1:])
		} else if previous == "Aliases" && line != "" {
			commands[last] = append(commands[last], strings.Split(strings.TrimPrefix(line, "gh "), ", gh ")...)
		}
		if line != "" {
			previous = line
		}
	}
	if len(commands) < 150 {
		t.Fatalf("only %d commands were found", len(commands))
	}
	return commands
}

func TestReadsAgainstGhsReference(t *testing.T) {
	local := strings.Fields("alias attestation auth browse co completion config copilot extension licenses preview search status")
	reading := strings.Fields("check checkout checks clone code cp diff download field-list forward get install item-list jupyter list logs " +
		"preview read-dir read-file search set-default ssh status verify verify-asset view watch")
	for _, names := range reference(t) {
		words := strings.Fields(names[0])
		want := slices.Contains(local, words[0]) || slices.Contains(reading, words[len(words)-1])
		switch names[0] {
		case "api", "extension exec":
			continue // they depend on their arguments
		case "label clone":
			want = false
		case "skill update":
			want = true
		}
		for _, name := range names {
			if got := ghargs.Reads(append(strings.Fields(name), "operand")); got != want {
				t.Errorf("gh %s: Reads is %v", name, got)
			}
		}
	}
}

func TestEveryCommandOfGhsIsListed(t *testing.T) {
	// Under the oldest gh these names are free for an alias or an extension, so the hook asks gh about them.
	laterGroups := []string{"event"}
	for _, name := range slices.Concat(reference(t)...) {
		words := strings.Fields(name)
		isListed := ghargs.Unlisted(words) == nil
		if want := !slices.Contains(laterGroups, words[0]); isListed != want {
			t.Errorf("gh %s: listed is %v, want %v", name, isListed, want)
		}
	}
}
