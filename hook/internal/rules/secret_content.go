package rules

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/secrets"
)

// A .env file is a secret by its name. What it holds can show that it is none, or that the lines asked for are none.

// A content says where the text of a .env file comes from, at some point of the line.
type content int

const (
	onDisk      content = iota // as it is before the line runs, but for text that the line spells out
	spelledOut                 // all of it stands in the line, or in an example file
	notForeseen                // the line has put in it what the hook cannot see
)

// secretIn is secretAt for a file that cmd reads, less the .env files that are known to hold no secret.
func (t *tracer) secretIn(cmd *shell.Command, name string) secret {
	path := cmd.Path(name)
	kind := t.secretAt(path)
	if kind != envFile || cmd.Remote {
		return kind
	}
	from := t.contents[path]
	if from == spelledOut || (from == onDisk && t.isShared(path)) {
		return noSecret
	}
	return kind
}

// isShared reports whether a .env file is part of the project's source. A tracked one can be there by mistake,
// so only one for tests or development may have passwords, and only those that git has.
func (c *call) isShared(path string) bool {
	if _, asked := c.sharedFiles[path]; !asked {
		c.sharedFiles[path] = c.findShared(path)
	}
	return c.sharedFiles[path]
}

func (c *call) findShared(path string) bool {
	text, name := realpath.Text(path), readFileName(path)
	if text == "" || secrets.Find(text) != "" {
		return false
	}
	doubtful := secretLines(path)
	holdsStandIns := name.has("test tests testing ci e2e dev development") && !name.has("local")
	if len(doubtful) > 0 && !holdsStandIns {
		return false
	}
	staged, tracked := checkout.Staged(c.ctx, path)
	inGit := map[string]bool{}
	for line := range strings.Lines(staged) {
		inGit[strings.TrimSpace(line)] = true
	}
	return tracked && !slices.ContainsFunc(doubtful, func(line string) bool { return !inGit[strings.TrimSpace(line)] })
}

// secretLinesAt is secretLines for all the files that a path or a pattern names when cmd runs, if that is known.
func (t *tracer) secretLinesAt(cmd *shell.Command, path string) (lines []string, known bool) {
	for written, from := range t.contents {
		if matched, _ := filepath.Match(path, written); from != onDisk && (matched || written == path) {
			return nil, false
		}
	}
	files := matching(path)
	for _, file := range files {
		if realpath.Text(file) == "" {
			return nil, false
		}
		lines = append(lines, secretLines(file)...)
	}
	// A missing file may mean that the hook has the wrong folder, unless the search names another that is there.
	isEnvFileBeside := func(name string) bool {
		other := cmd.Path(name)
		return filepath.Dir(other) == filepath.Dir(path) && t.secretByName(other) == envFile && realpath.Exists(other)
	}
	return lines, len(files) > 0 || slices.ContainsFunc(programs.PrintedFiles(cmd), isEnvFileBeside)
}

// picksPlainLines reports whether cmd, with the filters after it, leaves only lines of the file that hold no secret.
func (t *tracer) picksPlainLines(cmd *shell.Command, path string) bool {
	if _, filters := programs.ReadLineFilter(cmd); !filters || cmd.Remote {
		return false
	}
	lines, known := t.secretLinesAt(cmd, path)
	if !known {
		return false
	}
	searched := false
	for _, next := range append([]*shell.Command{cmd}, pipeline(cmd.Stdout)...) {
		filter, ok := programs.ReadLineFilter(next)
		if !ok {
			break
		}
		lines = slices.DeleteFunc(lines, func(line string) bool { return !filter.Picks(line) })
		searched = searched || next.Name != "cat"
		addsFileNames := searched && isPattern(path)
		// A loop or a group that reads a pipe may hand its lines to any of its commands.
		if filter.Rewrites || addsFileNames || len(next.Stdout.Readers) > 1 {
			break
		}
	}
	return searched && len(lines) == 0
}

// secretLines returns the lines of a file of settings that may hold a secret.
func secretLines(path string) (lines []string) {
	continuesSecret := map[string]bool{}
	for _, s := range longSecretsInFile(path) {
		for _, line := range s.later {
			continuesSecret[strings.TrimSpace(line)] = true
		}
	}
	for line := range strings.SplitSeq(realpath.Text(path), "\n") {
		if continuesSecret[strings.Trim(line, " \t\r\"'")] || !isPlainLine(line) {
			lines = append(lines, line)
		}
	}
	return lines
}

type linePatterns struct {
	setting  *regexp.Regexp // NAME=value, also in a comment
	section  *regexp.Regexp // [default]
	doubtful *regexp.Regexp // a name that often holds a secret, though not surely
	labelled *regexp.Regexp // a secret inside a value or a comment
	long     *regexp.Regexp // a run that is generated, if it mixes letters and digits
}

var settingLines = sync.OnceValue(func() linePatterns {
	const (
		loginInURL = `://[^\s/]*@|[\w.-]+:[^\s/:]+@` // also without a scheme, as in MySQL's
		afterLabel = `(?:pass|pwd|secret|token|key|sig|auth)\w*["']?(?:\s*[=:]|\s+is\s)\s*\S`
		asWord     = `(?:^|_)(?:keys?|salt|pepper|dsn|webhook|seed|mnemonic|cookie|pin|pwd?)(?:_|$)`
		asEnding   = `(?:pass|pwd?|key|creds?|login|auth)(?:_|$)`
		inHeader   = `(?:bearer|basic) \S`
	)
	return linePatterns{
		setting:  regexp.MustCompile(`^[#;\s]*(?:export\s+)?(?P<name>[\w.:/@-]+)\s*=\s*(?P<value>.*)$`),
		section:  regexp.MustCompile(`^\[[\w .-]+\]$`),
		doubtful: regexp.MustCompile(`(?i)` + asWord + "|" + asEnding),
		labelled: regexp.MustCompile(`(?i)` + loginInURL + "|" + afterLabel + "|" + inHeader),
		long:     regexp.MustCompile(`[A-Za-z0-9+]{16,}|[[:xdigit:]]{8}-[[:xdigit:]-]{20,}`),
	}
})

// isPlainLine reports whether a line is blank, or is a comment or a setting with nothing like a secret in it.
func isPlainLine(line string) bool {
	line = strings.TrimSpace(line)
	patterns := settingLines()
	if line == "" || patterns.section.MatchString(line) {
		return true
	}
	if secrets.Find(line) != "" || slices.ContainsFunc(patterns.long.FindAllString(line, -1), looksGenerated) {
		return false
	}
	match := patterns.setting.FindStringSubmatch(line)
	if match == nil {
		isComment := line[0] == '#' || line[0] == ';'
		return isComment && !patterns.labelled.MatchString(line)
	}
	name, value := match[patterns.setting.SubexpIndex("name")], match[patterns.setting.SubexpIndex("value")]
	if value == "" || wordlist.OneOf(strings.Trim(value, `"'`), "true false") || wordlist.OneOf(value, `"" ''`) {
		return true
	}
	return !secrets.IsSecretName(name) && !patterns.doubtful.MatchString(name) && !patterns.labelled.MatchString(value)
}

func looksGenerated(run string) bool {
	mixesCase := run != strings.ToLower(run) && run != strings.ToUpper(run)
	return mixesCase || strings.ContainsAny(run, "0123456789")
}

// hasOnlySettings reports whether every secret in a file stands after an "=", where a filter can cut it off.
func hasOnlySettings(path string) bool {
	return !slices.ContainsFunc(secretLines(path), func(line string) bool {
		name, _, isSetting := strings.Cut(line, "=")
		return !isSetting || strings.Contains(name, ": ") || strings.Contains(name, "://")
	})
}
