package main_test

import (
	"runtime"
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestVersion(t *testing.T) {
	const ours, old = "safegh version ", "is older than 2.98.0"
	withGh := func(name, script string, want ...string) scenario.Case {
		s := scenario.Case{Name: name, Line: "PATH=~/bin:$PATH safegh version", Says: append(want, ours)}
		s.Setup = func(m *scenario.Machine) { m.Write("~/bin/gh", "#!/bin/sh\n"+script+"\n") }
		if want[0] != old {
			s.Omits = scenario.Says(old)
		}
		return s
	}
	const link = `mkdir ~/bin && ln -s "$(command -v safegh)" ~/bin/gh`
	scenario.Run(t, []scenario.Case{
		{Name: "real gh", Line: "safegh version", Then: func(m *scenario.Machine, r scenario.Result) {
			gh := m.Must(`echo "$(gh --version | head -n 1), at $(command -v gh)"`)
			scenario.ExpectText(m.T, r.Stdout, ours, runtime.GOOS+"/"+runtime.GOARCH+")\n"+gh)
		}},
		{Name: "no gh", Line: `safegh=$(command -v safegh); PATH=~/nowhere "$safegh" version`, Says: scenario.Says(ours, "was not found on PATH")},
		withGh("Debian's", "echo 'gh version 2.23.0+dfsg1 (2023-02-27 Debian 2.23.0+dfsg1-1)'", old, "2.23.0", "/home/bin/gh"),
		withGh("just too old", "echo 'gh version v2.97.9'", old),
		withGh("the oldest", "echo 'gh version 2.98.0 (2026-08-20)'", "2.98.0 (2026-08-20), at "),
		withGh("three digits", "echo 'gh version 2.100.0'", "2.100.0, at "),
		withGh("the next major", "echo 'gh version 3.0.0'", "3.0.0, at "),
		withGh("from source", "echo 'gh version DEV'", "DEV, at "),
		withGh("silent", "true", "no known version"),
		withGh("broken", "exit 7", "/home/bin/gh does not run: exit status 7"),
		{Name: "a broken configuration", Before: "echo '{' >~/.config/gh/config.yml", Line: "safegh version", Says: scenario.Says(ours)},
		{Name: "past the link", Before: link, Line: "PATH=~/bin:$PATH safegh version", Says: scenario.Says("gh version 2."), Omits: scenario.Says("/home/bin/gh")},
		{Name: "under the name gh", Before: link, Line: `[ "$(~/bin/gh version; ~/bin/gh --version)" = "$(gh version; gh --version)" ]`},
	})
}
