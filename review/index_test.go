package review

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"
	"github.com/spf13/pflag"
)

func numberedThread(i int, path string, line int, body string) *Thread {
	url := fmt.Sprintf("https://github.com/acme/widgets/pull/7#discussion_r%d", i+1)
	return &Thread{Path: path, Line: line, Comments: []Comment{{Body: body, URL: url}}}
}

func parseFlags(t testing.TB, flags string) (s Selector) {
	words, err := shlex.Split(flags)
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	set.StringVar(&s.Match, "match", "", "")
	set.StringVar(&s.Path, "path", "", "")
	set.IntVar(&s.Line, "line", 0, "")
	if err != nil || set.Parse(words) != nil {
		t.Fatalf("%s cannot be read", flags)
	}
	s.Comment = commentNumber(set.Arg(0))
	return s
}

func TestFlagsPickTheirThreadAmongRandomOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	paths := []string{"a.go", "x/a.go", "y/x/a.go", "b.go"}
	words := []string{"nil ", "Check ", "`it` ", "**a** ", "\n", "この関数ではデータが", "か\u3099", "ทำ", "<!-- b -->", "\u200b"}
	for range 200 {
		pr := &PullRequest{}
		for i := range 12 {
			var body strings.Builder
			for range random.IntN(8) {
				body.WriteString(words[random.IntN(len(words))])
			}
			thread := numberedThread(i, paths[random.IntN(len(paths))], random.IntN(3), body.String())
			thread.IsResolved = random.IntN(3) == 0
			pr.Threads = append(pr.Threads, thread)
		}
		for _, thread := range slices.Concat(pr.Threads, pr.Threads) {
			flags := pr.Flags(thread)
			if got, err := pr.pick(parseFlags(t, flags), thread.IsResolved, func(*Thread) bool { return false }); got != thread {
				t.Fatalf("%s does not pick %+v: %v", flags, thread, err)
			}
			thread.IsResolved = !thread.IsResolved
		}
	}
}

// BenchmarkSelecting gives each thread its flags, and then picks each by them as a batch does.
func BenchmarkSelecting(b *testing.B) {
	opening := strings.Repeat("This could use a clearer name, since it says little. ", 4)
	for name, thread := range map[string]func(i int) *Thread{
		"one line":   func(i int) *Thread { return numberedThread(i, "a.go", 1, fmt.Sprintf("%sRename v%d now.", opening, i)) },
		"same words": func(i int) *Thread { return numberedThread(i, "a.go", i+1, opening) },
		"twins":      func(i int) *Thread { return numberedThread(i, "a.go", 1, opening) },
		"Japanese": func(i int) *Thread {
			return numberedThread(i, "a.go", 1, fmt.Sprintf("この関数ではデータが空のときに問題が起きるので、変数%dを確認してください。", i))
		},
	} {
		for _, count := range []int{400, 4000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					pr := &PullRequest{}
					for i := range count {
						pr.Threads = append(pr.Threads, thread(i))
					}
					for _, flags := range pr.FlagsOfEach(pr.Threads) {
						if _, err := pr.pickFor(Reply{Selector: parseFlags(b, flags), Body: "Done."}); err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		}
	}
}

func TestCallersMayChangeThreads(t *testing.T) {
	one := &Thread{Path: "a.go", Line: 1, Comments: []Comment{{Body: "Rename this."}}}
	other := &Thread{Path: "a.go", Line: 2, IsResolved: true, Comments: []Comment{{Body: "Test that."}}}
	pr := &PullRequest{Threads: []*Thread{one, other}}
	for _, isResolved := range []bool{true, false, true} {
		other.IsResolved = isResolved
		if flags := pr.Flags(one); (flags == "--path a.go") != isResolved {
			t.Errorf("with the other resolved: %v, got %s", isResolved, flags)
		}
	}
	for range 2 {
		if picked, err := pr.pickFor(Reply{Selector: Selector{Match: "rename"}}); picked != one {
			t.Errorf("got %v, %v", picked, err)
		}
		pr.Threads[0], pr.Threads[1] = pr.Threads[1], pr.Threads[0]
	}
}
