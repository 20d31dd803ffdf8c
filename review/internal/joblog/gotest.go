package joblog

import "strings"

const mostHeld = 10_000 // lines, of all the tests of one package

// goTests holds what each test of `go test -v` has printed. The verdict on a subtest or a parallel test
// comes long after its output, and only its name joins the two.
type goTests struct {
	current string
	output  map[string][]Line
	held    int
}

// add takes the next line. If that says that a test failed, it returns the test's last output.
func (g *goTests) add(line Line) []Line {
	text := strings.TrimLeft(line.Text, " ")
	switch {
	case strings.HasPrefix(text, "=== "):
		g.current = testName(text)
	case strings.HasPrefix(text, "--- FAIL: "):
		return g.end(testName(text))
	case strings.HasPrefix(text, "--- PASS: "), strings.HasPrefix(text, "--- SKIP: "):
		g.end(testName(text))
	case text == "PASS", text == "FAIL":
		*g = goTests{}
	case g.current != "" && g.held < mostHeld:
		if g.output == nil {
			g.output = map[string][]Line{}
		}
		before := g.output[g.current]
		g.output[g.current] = appendBounded(before, line, mostBefore)
		g.held += len(g.output[g.current]) - len(before)
	}
	return nil
}

func (g *goTests) end(name string) []Line {
	output := g.output[name]
	delete(g.output, name)
	g.current, g.held = "", g.held-len(output)
	return output
}

// testName reads a line such as "=== RUN   TestX" or "--- FAIL: TestX (0.01s)".
func testName(text string) string {
	if words := strings.Fields(text); len(words) > 2 {
		return words[2]
	}
	return ""
}
