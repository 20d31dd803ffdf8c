package capture_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/record"
)

func TestMain(m *testing.M) { scenario.Main(m) }

const (
	widgets = "acme/widgets"
	anyID   = "[rules]\nunseen-id = 'off'\nliteral-id = 'off'\nadmin-action = 'off'\n"
	rest    = "safegh api repos/acme/widgets/"
	head    = fakegithub.HeadCommit
)

func recordsFolder(m *scenario.Machine) string {
	return filepath.Join(m.Home, ".local/state/safegh/records")
}

// stored returns all that the files of the records hold.
func stored(m *scenario.Machine) string {
	files, _ := filepath.Glob(filepath.Join(recordsFolder(m), "*"))
	var all []byte
	for _, file := range files {
		text, err := os.ReadFile(file)
		scenario.Check(m.T, err)
		all = append(all, text...)
	}
	return string(all)
}

// last returns the newest write's entry and record.
func last(m *scenario.Machine) (e journal.Entry, r record.Record) {
	entries := m.Journal()
	slices.SortStableFunc(entries, func(a, b journal.Entry) int { return a.Time.Compare(b.Time) })
	for _, entry := range entries {
		isEmptyEdit := entry.Change == "" && e.Change != "" // gh sends one beside a change of assignees
		if entry.Outcome != journal.Warned && !isEmptyEdit {
			e = entry
		}
	}
	for line := range strings.Lines(stored(m)) {
		var next record.Record
		if json.Unmarshal([]byte(line), &next) == nil && next.ID == e.ID {
			r = next
		}
	}
	return e, r
}

// mutate returns a line that runs mutations, in which the shell fills in the variables.
func mutate(mutations string) string {
	return `safegh api graphql -f query="mutation{` + strings.ReplaceAll(mutations, `'`, `\"`) + `}"`
}

// nameNodes puts IDs into the variables that the lines use.
func nameNodes(m *scenario.Machine) {
	gh := m.GitHub
	gh.AddToken(fakegithub.Token, "repo", "read:org", "project")
	m.Setenv("ONE", gh.Issue(widgets, 1).ID)
	m.Setenv("TWO", gh.Issue(widgets, 2).ID)
	m.Setenv("TWO_NUMBER", fmt.Sprint(gh.Issue(widgets, 2).DatabaseID))
	m.Setenv("PR", gh.PullRequest(widgets, 7).ID)
	m.Setenv("REPO", gh.Repo(widgets).ID)
	m.Setenv("MONA", gh.Account("mona").ID)
	m.Setenv("ENHANCEMENT", gh.Repo(widgets).List("labels")[1].ID)
	comment := gh.Issue(widgets, 1).List("comments")[0]
	m.Setenv("NOTE", comment.ID)
	m.Setenv("NOTE_NUMBER", fmt.Sprint(comment.DatabaseID))
	project := gh.Account("acme").List("projectsV2")[0]
	m.Setenv("PROJECT", project.ID)
	m.Setenv("ITEM", project.List("items")[0].ID)
	m.Setenv("FIELD", project.List("fields")[0].ID)
}

// A want is a write, and what is kept of it. A change reads "aspect item before>after".
type want struct {
	before, line string
	changes      []string
	impossible   string // part of the first reason
	says         string // the entry's line, if set
	link         string // how the entry's link ends, if set
	lookups      int    // at most, if set
	code         int
	faults       []fakegithub.Fault
}

func (w want) check(m *scenario.Machine, _ scenario.Result) {
	e, r := last(m)
	var changes []string
	for _, c := range r.Changes {
		item := c.Item
		if slices.Contains([]record.Aspect{record.SubIssue, record.ProjectField, record.RemovedComment}, c.Aspect) {
			item = "" // an ID
		}
		if c.Aspect == record.Milestone {
			c.Before, c.After = isSet(c.Before), isSet(c.After)
		}
		changes = append(changes, fmt.Sprintf("%s %s>%s", strings.TrimSpace(string(c.Aspect)+" "+item), c.Before, c.After))
		if c.Subject == "" || !strings.HasPrefix(c.Where, "acme") {
			m.T.Errorf("a change has no subject: %+v", c)
		}
	}
	if r.ID == "" || !slices.Equal(changes, w.changes) {
		m.T.Errorf("got %q, want %q, in %+v", changes, w.changes, r)
	}
	if why := strings.Join(r.Impossible, "; "); !strings.Contains(why, w.impossible) || (why == "") != (w.impossible == "") {
		m.T.Errorf("impossible: got %q, want %q", why, w.impossible)
	}
	if (w.says != "" && e.Change != w.says) || !strings.Contains(e.URL, w.link) {
		m.T.Errorf("the entry says %q at %q, want %q at %q", e.Change, e.URL, w.says, w.link)
	}
	if n := lookups(m); w.lookups > 0 && n > w.lookups {
		m.T.Errorf("it took %d lookups", n)
	}
}

func isSet(id string) string {
	if id == "" {
		return ""
	}
	return "set"
}

// lookups counts the gate's own queries, whose fragments and aliases no other has.
func lookups(m *scenario.Machine) (n int) {
	for _, r := range m.GitHub.Requests() {
		if strings.Contains(r.Query, "via1:") || strings.Contains(r.Query, " on Node{") {
			n++
		}
	}
	return n
}

func run(t *testing.T, wants []want) {
	var cases []scenario.Case
	for _, w := range wants {
		cases = append(cases, scenario.Case{Name: w.line, Policy: anyID, Before: w.before, Line: "true", Setup: nameNodes,
			Then: func(m *scenario.Machine, _ scenario.Result) {
				for _, fault := range w.faults {
					m.GitHub.Inject(fault)
				}
				got := m.Run(w.line)
				if got.Code != w.code {
					m.T.Fatal(got)
				}
				w.check(m, got)
			},
		})
	}
	scenario.Run(t, cases)
}

func one(change string) []string { return []string{change} }

func TestUsualWritesTakeOneLookup(t *testing.T) {
	run(t, []want{
		{line: "safegh issue comment 1 -b 'Seen it.'", changes: one("posted >Seen it."), says: `+comment: "Seen it."`, link: "#issuecomment-", lookups: 1},
		{line: "safegh issue create -t Slow -b 'It crawls.'", changes: one("opened >true"), says: `+issue: "Slow"`, link: "/issues/11", lookups: 1},
		{
			line: "safegh issue edit 2 -t New", changes: one("title Document the cache>New"),
			says: `title: "Document the cache" → "New"`, link: "/issues/2", lookups: 1,
		},
		{line: "safegh issue edit 2 --add-label bug", changes: one("label bug >true"), says: "+bug", link: "/issues/2", lookups: 1},
		{line: "safegh issue edit 1 --remove-label bug", changes: one("label bug true>"), says: "-bug", lookups: 1},
		{line: "safegh issue edit 1 --add-label bug", lookups: 1},
		{line: "safegh issue close 2 -r 'not planned'", changes: one("state OPEN>CLOSED:NOT_PLANNED"), lookups: 1},
		{line: "safegh pr close 7", changes: one("state OPEN>CLOSED"), link: "/pull/7", lookups: 1},
		{line: "safegh pr ready 7 --undo", changes: one("draft >true"), lookups: 1},
		{line: "safegh pr merge 7 --squash", changes: one("merged >true"), says: "merged", link: "/pull/7", lookups: 1},
		{line: "safegh pr merge 8 --squash --auto", changes: one("auto-merge >SQUASH"), lookups: 1},
		{line: "safegh pr reply 7 -m 'nil dereference' -b 'Mended.' --resolve", changes: one("resolved >true"), lookups: 1},
	})
}

func TestOtherCommands(t *testing.T) {
	run(t, []want{
		{line: "safegh pr review 7 --comment -b 'Reads well.'", changes: one("reviewed >true"), link: "#pullrequestreview-"},
		{line: "safegh pr edit 7 --base release", changes: one("base main>release")},
		{line: "safegh issue edit 2 --add-assignee mona", changes: one("assignee mona >true"), says: "+@mona"},
		{line: "safegh issue lock 1 -r too_heated", changes: one("lock >TOO_HEATED")},
		{line: "safegh issue pin 1", changes: one("pin >true")},
		{
			line:    "safegh issue comment 1 --edit-last -b 'It happens on every start, still.'",
			changes: one("body It happens on every start.>It happens on every start, still."),
		},
		{line: "safegh label delete enhancement --yes", changes: one("removed-label enhancement true>")},
		{line: "safegh issue delete 2 --yes", impossible: "deleted issue"},
		{
			before: rest + "milestones -f title=v2 && safegh issue edit 2 -m v2", line: "safegh issue edit 2 --remove-milestone",
			changes: one("milestone set>"), says: `milestone: "v2" → ""`,
		},
		{before: rest + "milestones -f title=v2", line: rest + "issues/2 -F milestone=1", changes: one("milestone >set")},
		{before: rest + "milestones -f title=v2", line: rest + "milestones/1 -f title=v3", changes: one("title v2>v3")},
		{line: "safegh release edit v1.0.0 --notes 'The first.'", changes: one("body >The first.")},
		{line: "safegh pr create --head feature/x --base release -t Port -b 'Ports it.'", changes: one("opened >true"), link: "/pull/11"},
		{line: "safegh project item-edit --id $ITEM --project-id $PROJECT --field-id $FIELD --text Soon", changes: one(`project-field >{"text":"Soon"}`)},
		{line: "safegh repo edit --visibility private --accept-visibility-change-consequences", impossible: "visibility"},
		{line: "safegh secret set KEY -b hunter2hunter2", impossible: "secret"},
	})
}

func TestREST(t *testing.T) {
	run(t, []want{
		{line: rest + "issues/1/comments -f body='Seen it.'", changes: one("posted >Seen it."), lookups: 1},
		{
			line:    rest + "issues/1 -X PATCH -f state=closed -f 'labels[]=Enhancement' -f 'assignees[]=mona'",
			changes: []string{"state OPEN>CLOSED:COMPLETED", "label enhancement >true", "label bug true>", "assignee mona >true"},
		},
		{line: rest + "issues/7 -f state=closed", changes: one("state OPEN>CLOSED"), lookups: 1},
		{line: rest + "issues/2 -f title='Document the cache'", link: "/issues/2"},
		{line: `echo '["bug","enhancement"]' | ` + rest + "issues/1/labels --input -", changes: one("label enhancement >true")},
		{line: rest + "issues/1/labels/BUG -X DELETE", changes: one("label bug true>")},
		{line: rest + "issues/1/labels -X DELETE", changes: one("label bug true>")},
		{line: rest + "issues/1/lock -X PUT -f lock_reason=off-topic", changes: one("lock >OFF_TOPIC")},
		{line: rest + "issues/1/reactions -f content=+1", changes: one("reaction THUMBS_UP >true")},
		{line: rest + "issues/1/reactions/$(" + rest + "issues/1/reactions -f content=eyes -q .id) -X DELETE", changes: one("reaction EYES true>")},
		{line: rest + "issues/1/sub_issues -F sub_issue_id=$TWO_NUMBER", changes: one("sub-issue >true")},
		{line: rest + "issues/comments/$NOTE_NUMBER -X DELETE", changes: one("removed-comment It happens on every start.>"), link: "/issues/1"},
		{line: rest + "git/refs -f ref=refs/heads/new -f sha=" + head, changes: one("ref refs/heads/new >" + head)},
		{
			before: rest + "git/refs -f ref=refs/heads/a/b -f sha=" + head, line: rest + "git/refs/heads%2Fa%2Fb -X DELETE",
			changes: one("ref refs/heads/a/b " + head + ">"),
		},
		{
			line:    rest + "pulls/comments/$OWN_THREAD_COMMENT -X DELETE",
			changes: one("removed-comment Possible nil dereference: `w` is nil when the name is not cached.>"),
		},
		{line: rest + "pulls/7/merge -X PUT", changes: one("merged >true")},
		{line: rest + "dispatches -f event_type=build", impossible: "dispatched workflow"},
		{line: rest + "issues/99 -f title=New", code: 1},
	})
}

func TestGraphQL(t *testing.T) {
	const done = "{clientMutationId}"
	run(t, []want{
		{
			line:    mutate("a:updateIssue(input:{id:'$TWO',title:'A'})" + done + " b:updateIssue(input:{id:'$TWO',title:'B'})" + done),
			changes: []string{"title Document the cache>A", "title A>B"}, lookups: 1,
		},
		{
			line:    mutate("a:closeIssue(input:{issueId:'$TWO'})" + done + " b:closeIssue(input:{issueId:'$ONE'}) @skip(if:true)" + done),
			changes: one("state OPEN>CLOSED:COMPLETED"),
		},
		{
			line:    mutate("a:mergePullRequest(input:{pullRequestId:'$PR'})" + done + " b:mergePullRequest(input:{pullRequestId:'$PR'})" + done),
			changes: one("merged >true"), code: 1,
		},
		{line: mutate("updateIssue(input:{id:'$ONE',labelIds:['$ENHANCEMENT']})" + done), changes: []string{"label enhancement >true", "label bug true>"}},
		{line: mutate("updateIssue(input:{id:'$ONE',labelIds:[]})" + done), changes: one("label bug true>")},
		{line: mutate("addAssigneesToAssignable(input:{assignableId:'$ONE',assigneeIds:['$MONA']})" + done), changes: one("assignee mona >true")},
		{line: mutate("addComment(input:{subjectId:'$ONE',body:'Seen it.'})" + done), changes: one("posted >Seen it."), link: "#issuecomment-"},
		{line: mutate("createIssue(input:{repositoryId:'$REPO',title:'Slow'}){issue{number}}"), changes: one("opened >true"), link: "/issues/11"},
		{line: mutate("addReaction(input:{subjectId:'$NOTE',content:HEART})" + done), changes: one("reaction HEART >true")},
		{line: mutate("removeSubIssue(input:{issueId:'$ONE',subIssueId:'$TWO'})" + done),
			before: mutate("addSubIssue(input:{issueId:'$ONE',subIssueId:'$TWO'})" + done), changes: one("sub-issue true>")},
		{
			line:    mutate("updateRefs(input:{repositoryId:'$REPO',refUpdates:[{name:'refs/heads/new',afterOid:'" + head + "'}]})" + done),
			changes: one("ref refs/heads/new >" + head),
		},
	})
}

func TestWhatGoesWrong(t *testing.T) {
	const edit = "safegh issue edit 2 -t New"
	run(t, []want{
		{
			line: edit, faults: scenario.Faults(fakegithub.Fault{Query: "updateIssue", After: true, Drop: true}),
			code: 5, changes: one("title Document the cache>New"),
		},
		{line: edit + " # fails", faults: scenario.Faults(fakegithub.Fault{Query: "updateIssue", GraphQLError: "FORBIDDEN"}), code: 1},
		{
			line: "safegh issue pin 1", impossible: "not known",
			faults: scenario.Faults(fakegithub.Fault{Query: "...on Issue{isPinned}", GraphQLError: "UNPROCESSABLE", Times: fakegithub.Always}),
		},
	})
}

func TestWhatIsStored(t *testing.T) {
	const edit = "safegh issue comment 1 --edit-last -b 'It happens with a key, on every start.'"
	key := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	scenario.Run(t, []scenario.Case{
		{Name: "both sides of an edit", Line: edit, Writes: "updateIssueComment", Then: func(m *scenario.Machine, _ scenario.Result) {
			_, r := last(m)
			if len(r.Texts) != 1 || r.Texts[0].Before == nil || *r.Texts[0].Before != "It happens on every start." {
				m.T.Errorf("got %+v", r.Texts)
			}
		}},
		{
			Name: "no credential from the earlier text", Line: edit, Writes: "updateIssueComment",
			Setup: func(m *scenario.Machine) {
				m.GitHub.Issue(widgets, 1).List("comments")[0].Set("body", "It happens with "+key)
			},
			Then: func(m *scenario.Machine, _ scenario.Result) {
				e, _ := last(m)
				scenario.ExpectText(m.T, stored(m)+e.Change, "holds a credential", "!"+key[:12])
			},
		},
		{
			Name: "nothing under keep = 0", Policy: "keep = 0", Line: "safegh issue edit 2 -t New --add-label bug",
			Writes: "addLabelsToLabelable updateIssue",
			Then: func(m *scenario.Machine, _ scenario.Result) {
				if e, _ := last(m); stored(m) != "" || e.Change != "" || !strings.HasSuffix(e.URL, "/issues/2") {
					m.T.Errorf("got %+v and %s", e, stored(m))
				}
			},
		},
		{
			Name: "a store that cannot be written fails nothing", Line: "safegh issue close 2", Writes: "closeIssue",
			Setup: func(m *scenario.Machine) { m.Write(recordsFolder(m), "not a folder") },
		},
	})
}

func TestTheBrokerKeepsTheChange(t *testing.T) {
	scenario.RunBrokered(t, []scenario.Case{{
		Line: "safegh issue edit 2 --add-label bug", Writes: "addLabelsToLabelable",
		Then: func(m *scenario.Machine, _ scenario.Result) {
			if entries := m.BrokersJournal(); len(entries) != 1 || entries[0].Change != "+bug" {
				m.T.Errorf("got %+v", entries)
			}
		},
	}})
}
