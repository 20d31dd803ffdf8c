// Command demo tells two stories. In the first, a misdirected reply lands under plain gh and is
// refused under safegh. In the second, two agents work overnight, and their user looks over what
// they did. It runs the real programs against the fake GitHub, and fails if any step does not do
// what it says.
//
// With -picture FILE it draws the morning of the second story, for the README.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"github.com/safegh/safegh/internal/dev/sandbox"
)

func main() {
	picture := flag.String("picture", "", "draw the morning after into this SVG `file`, and print nothing")
	flag.Parse()
	if err := run(*picture); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(picture string) error {
	dir, err := os.MkdirTemp("", "safegh-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if _, err := sandbox.Build(filepath.Join(dir, "bin")); err != nil {
		return err
	}
	if picture == "" {
		coloured := term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == ""
		return tell(os.Stdout, dir, coloured)
	}
	svg, err := drawMorning(dir)
	if err != nil {
		return err
	}
	return os.WriteFile(picture, []byte(svg), 0o644)
}

// tell plays each story on a stage of its own in dir, and prints the steps as they happen.
func tell(out io.Writer, dir string, coloured bool) error {
	fmt.Fprintln(out, "Each command runs in a scratch checkout of acme/widgets, against a fake GitHub on this machine.")
	for _, story := range []story{incident, overnight} {
		fmt.Fprintf(out, "\n== %s ==\n", story.title)
		err := story.play(dir, func(number int, s scene) {
			output := s.output
			if !coloured {
				output = styleCode.ReplaceAllString(output, "")
			}
			fmt.Fprintf(out, "\n# %d. %s\n", number, strings.ReplaceAll(s.title, "\n", "\n#    "))
			fmt.Fprintf(out, "$ %s\n%s=> %s\n", s.command, output, s.result())
		})
		if err != nil {
			return err
		}
	}
	return nil
}
