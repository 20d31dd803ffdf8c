package contain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/journal"
)

// A journal entry has room for a kill line with this many processes.
const straysPerEntry = 40

// A scope is one run's cgroup.
type scope struct {
	session
	dir  string
	pids []int
}

// SweepSession clears up after the agent session of origin, which is ending.
// That covers the earlier sessions of the same agent process.
func SweepSession(ctx context.Context, origin journal.Origin) ([]journal.Entry, error) {
	id := origin.Session
	if id == "" {
		return nil, nil
	}
	agent := session{}
	now := agentenv.Current()
	if now.Name == agentenv.Claude && now.Session == id { // else the variable is an outer agent's
		agent = ownedBy("", namedAgent())
	}
	ended := func(s session) bool {
		sameAgent := s.owner == agent.owner && s.start == agent.start
		return s.key == keyOf(id) || sameAgent
	}
	return sweep(ctx, origin, ended, agent.owner, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return value == id && slices.Contains(agentenv.SessionVariables(), name)
	})
}

// Sweep clears up after every session whose agent has ended.
func Sweep(ctx context.Context) ([]journal.Entry, error) {
	// A session that has been resumed has a new owner, and is live.
	live := map[string]bool{}
	for _, s := range listScopes() {
		live[s.key] = live[s.key] || s.isLive()
	}
	ended := func(s session) bool { return !live[s.key] && !s.isLive() }
	return sweep(ctx, journal.Origin{}, ended, 0, func(variable string) bool {
		text, named := strings.CutPrefix(variable, "CLAUDE_PID=")
		pid, err := strconv.Atoi(text)
		if named && err == nil {
			_, err = findProcess(pid)
			return err != nil
		}
		return false
	})
}

// sweep stops the scopes of the sessions that have ended, and journals that. Other
// processes of theirs are only reported: those that descend from agent, carry such a
// session's marker, or have a variable that betrays them.
func sweep(
	ctx context.Context, origin journal.Origin, ended func(session) bool, agent int, betrays func(variable string) bool,
) ([]journal.Entry, error) {
	list, err := userProcesses()
	all := map[int]process{}
	for _, p := range list {
		if !p.ended {
			all[p.pid] = p
		}
	}
	lineage := func(pid int) (pids []int) {
		for ; pid > 0 && !slices.Contains(pids, pid); pid = all[pid].parent {
			pids = append(pids, pid)
		}
		return pids
	}
	own := lineage(os.Getpid())
	accounted := map[int]bool{agent: true}
	for _, pid := range own {
		accounted[pid] = true
	}

	var (
		doomed  []scope
		held    []process
		entries []journal.Entry
	)
	for _, s := range listScopes() {
		if ended(s.session) && !slices.ContainsFunc(s.pids, func(pid int) bool { return slices.Contains(own, pid) }) {
			doomed = append(doomed, s)
			for _, pid := range s.pids {
				accounted[pid] = true
				held = append(held, cmp.Or(all[pid], process{name: "newly started"}))
			}
		}
	}
	// This comes first, since the agent may not wait for the rest.
	if len(held) > 0 {
		entry := journal.Entry{
			Outcome: journal.Cleaned,
			Target:  census(held),
			Detail:  "stopped, with the scopes that held them",
		}
		if stopErr := stopScopes(ctx, doomed); stopErr != nil {
			entry.Outcome, entry.Detail = journal.Failed, "could not be stopped: "+stopErr.Error()
			err = errors.Join(err, stopErr)
		}
		entries = append(entries, entry)
	}

	givesAway := func(variable string) bool {
		text, marked := strings.CutPrefix(variable, marker+"=")
		s, ok := parseSession(text)
		marksEnded := marked && ok && ended(s)
		return marksEnded || betrays(variable)
	}
	var strays []process
	for _, pid := range slices.Sorted(maps.Keys(all)) {
		if accounted[pid] || all[pid].name == "safegh-run" {
			continue
		}
		if slices.Contains(lineage(pid), agent) || slices.ContainsFunc(environment(pid), givesAway) {
			strays = append(strays, all[pid])
		}
	}
	for some := range slices.Chunk(strays, straysPerEntry) {
		kill := "kill"
		for _, p := range some {
			kill += " " + strconv.Itoa(p.pid)
		}
		entries = append(entries, journal.Entry{
			Outcome: journal.Warned,
			Target:  census(some),
			Detail:  "left running outside any scope that could be stopped; this ends them: " + kill,
		})
	}
	for i := range entries {
		entries[i].Action, entries[i].Origin = "sweep", origin
		err = errors.Join(err, journal.Append(&entries[i]))
	}
	return entries, err
}

// census words processes by name, the most numerous first.
func census(processes []process) string {
	counts := map[string]int{}
	for _, p := range processes {
		counts[p.name]++
	}
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	for i, name := range names {
		names[i] = fmt.Sprintf("%d × %s", counts[name], name)
	}
	return strings.Join(names, ", ")
}
