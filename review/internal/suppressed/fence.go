package suppressed

import "strings"

const shortestFence = "```"

// unfenced returns a review's lines, trimmed, without the code that it quotes.
func unfenced(body string) []string {
	var (
		kept  []string
		fence string // that is open
	)
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		line = strings.TrimSpace(line)
		// Copilot does not lengthen a fence around code that holds one, which leaves
		// the fences out of step. So the start of the next finding also ends the code.
		if fence == shortestFence && i+1 < len(lines) && startsFinding(line, lines[i+1]) {
			fence = ""
		}
		afterTicks := strings.TrimLeft(line, "`")
		ticks := line[:len(line)-len(afterTicks)]
		// With more backticks further on, it is code within a line.
		opens := len(ticks) >= len(shortestFence) && !strings.Contains(afterTicks, "`")
		closes := len(ticks) >= len(fence) && afterTicks == ""
		switch {
		case fence == "" && opens:
			fence = ticks
		case fence == "":
			kept = append(kept, line)
		case closes:
			fence = ""
		}
	}
	return kept
}

// startsFinding reports whether line is a bold path and line, and next the item that says what is wrong there.
func startsFinding(line, next string) bool {
	if !strings.HasPrefix(next, "* ") {
		return false
	}
	p, ok := parsePlace(line)
	return ok && p.hasLine && !p.inBackticks
}
