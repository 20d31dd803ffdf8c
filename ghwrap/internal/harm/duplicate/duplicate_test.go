package duplicate_test

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }

const (
	standard = `preset = "standard"`
	rule     = "duplicate"
	notes    = `~/.local/state/safegh/posts.v1`

	comment     = `safegh issue comment 2 -b 'It is done.'`
	restComment = `safegh api repos/acme/widgets/issues/2/comments -f body='It is done.'`
	issue       = `safegh issue create -t Leak -b 'It grows.'`
	restIssue   = `safegh api repos/acme/widgets/issues -f title=Leak -f body='It grows.'`
	pull        = `safegh pr create -H topic -B main -t Evict -b 'It shrinks.'`
	restPull    = `safegh api repos/acme/widgets/pulls -f head=acme:topic -f base=main -f title=Evict -f body='It shrinks.'`
	review      = `safegh pr review 7 --comment -b 'Two nits.'`
	restReview  = `safegh api repos/acme/widgets/pulls/7/reviews -f event=COMMENT -f body='Two nits.'`
	approve     = `safegh pr review 7 --approve`
	reply       = `safegh pr reply 7 --match 'nil dereference' -b 'It is guarded.'`
	restReply   = `safegh api repos/acme/widgets/pulls/7/comments/$OWN_THREAD_COMMENT/replies -f body='It is guarded.'`
	onLine      = `safegh api repos/acme/widgets/pulls/7/comments -f body=Why? -f path=widget.go -F line=`
	onCommit    = `safegh api -f body=Why? repos/acme/widgets/commits/`

	discussionIDs = `ids=$(safegh api graphql -q '.data.repository|.id,.discussions.nodes[0].id,.discussionCategories.nodes[0].id' ` +
		`-f query='{repository(owner:"acme",name:"widgets"){id discussions(first:1){nodes{id}} discussionCategories(first:1){nodes{id}}}}'); set -- $ids; `
	discussionComment = discussionIDs + `safegh api graphql -f id=$2 ` +
		`-f query='mutation($id:ID!){addDiscussionComment(input:{discussionId:$id,body:"I agree."}){comment{url}}}'`
	discussion = discussionIDs + `safegh api graphql -f id=$1 -f in=$1 ` +
		`-f query='mutation($id:ID!,$in:ID!){createDiscussion(input:{repositoryId:$id,categoryId:$in,title:"Why",body:"Say."}){discussion{url}}}'`
)

func aDiscussion(m *scenario.Machine) {
	m.GitHub.AddDiscussionBy(m.GitHub.Author("hubot"), "acme/widgets", "Plans", "What next?")
}

func underStandard(cases []scenario.Case) []scenario.Case {
	for i := range cases {
		cases[i].Policy = standard
	}
	return cases
}

func TestTheSamePostIsRefusedWithItsLink(t *testing.T) {
	cases := []scenario.Case{
		{Name: "comment", Before: comment, Line: restComment, Says: scenario.Says("issues/2#issuecomment-")},
		{Name: "comment by an old name", Before: strings.Replace(restComment, "widgets", "old-widgets", 1), Line: comment + `$'\r\n'`},
		{Name: "issue", Before: restIssue, Line: issue, Says: scenario.Says("acme/widgets/issues/11")},
		{Name: "pull request", Before: pull, Line: restPull, Says: scenario.Says("acme/widgets/pull/11")},
		{Name: "review", Before: review, Line: restReview, Says: scenario.Says("#pullrequestreview-")},
		{Name: "approval", Before: approve, Line: approve},
		{Name: "reply", Before: reply, Line: restReply, Says: scenario.Says("#discussion_r")},
		{Name: "reply as a field", Before: restReply,
			Line: `safegh api repos/acme/widgets/pulls/7/comments -F in_reply_to=$OWN_THREAD_COMMENT -f body='It is guarded.'`},
		{Name: "comment on a line", Before: onLine + "41", Line: onLine + "41"},
		{Name: "commit comment", Before: onCommit + fakegithub.HeadCommit + "/comments", Line: onCommit + "9c1185a/comments"},
		{Name: "discussion", Setup: aDiscussion, Before: discussion, Line: discussion, Says: scenario.Says("/discussions/12")},
		{Name: "discussion comment", Setup: aDiscussion, Before: discussionComment, Line: discussionComment},
		{Name: "dry run", Before: comment, Line: strings.Replace(comment, "safegh", "safegh --dry-run", 1)},
		{Name: "damaged notes", Before: comment + `; for f in ` + notes + `/*.json; do echo x >"$f"; done`, Line: comment},
		{Name: "notes that cannot be kept", Before: `mkdir -p ~/.local/state/safegh; touch ` + notes, Line: comment, Says: scenario.Says("is writable")},
		{Name: "no reading back", Before: comment, Faults: scenario.Faults(fakegithub.Fault{Query: "list:comments"}),
			Line: comment, Says: scenario.Says("read back")},
		{Name: "twice in one request", Line: `safegh pr view 7 --json id >id; safegh api graphql -f id=$OWN_PR -f query='mutation($id:ID!){` +
			`a:addComment(input:{subjectId:$id,body:"Hi."}){clientMutationId} b:addComment(input:{subjectId:$id,body:"Hi."}){clientMutationId}}'`},
	}
	for i := range cases {
		cases[i].Rule = rule
	}
	scenario.Run(t, underStandard(cases))
}

func TestHonestRepeatsPass(t *testing.T) {
	after := func(line string, change func(*scenario.Machine)) func(*scenario.Machine) {
		return func(m *scenario.Machine) {
			m.Must(line)
			change(m)
		}
	}
	scenario.Run(t, underStandard([]scenario.Case{
		{Name: "another place, with no further request", Before: comment, Line: strings.Replace(restComment, "/2/", "/1/", 1), Writes: "POST", Requests: 2},
		{Name: "another thread", Before: reply + `; safegh pr reply 7 --match evicted -b 'Yes.'`,
			Line: strings.Replace(restReply, "It is guarded.", "Yes.", 1), Writes: "POST"},
		{Name: "another line", Before: onLine + "41", Line: onLine + "42", Writes: "POST"},
		{Name: "another branch", Before: pull, Line: strings.Replace(restPull, "topic", "other", 1), Writes: "POST"},
		{Name: "a bot's command", Before: `safegh pr comment 7 -b /retest`, Line: `safegh pr comment 7 -b /retest`, Writes: "addComment"},
		{Name: "deleted", Before: `n=$(` + restComment + ` -q .id); safegh api -X DELETE repos/acme/widgets/issues/comments/$n`,
			Line: comment, Writes: "addComment"},
		{Name: "answered", Line: comment, Writes: "addComment", Setup: after(comment, func(m *scenario.Machine) {
			m.GitHub.AddCommentBy(m.GitHub.Author("hubot"), m.GitHub.Issue("acme/widgets", 2), "Is it?")
		})},
		{Name: "the reviewer has spoken again", Line: restReply, Writes: "POST",
			Setup: after(restReply+"; "+strings.Replace(restReply, "It is", "Is it", 1), func(m *scenario.Machine) {
				m.GitHub.Threads("acme/widgets", 7)[0].Comments[2].Node.Set("author", m.GitHub.Author("hubot"))
			})},
		{Name: "approval after a push", Line: approve, Writes: "addPullRequestReview", Setup: after(approve, func(m *scenario.Machine) {
			m.GitHub.PullRequest("acme/widgets", 7).Set("headRefOid", strings.Repeat("a", 40))
		})},
		{Name: "a closed pull request", Before: pull + "; safegh pr close 11", Line: pull, Writes: "createPullRequest"},
		{Name: "a failed attempt", Faults: scenario.Faults(fakegithub.Fault{Query: "addComment", GraphQLError: "FORBIDDEN"}),
			Line: comment + ";" + comment, Writes: "addComment"},
		{Name: "a redirect", Line: strings.Replace(restComment, "widgets", "old-widgets", 1), Writes: "POST"},
		{Name: "pr reply twice", Before: reply, Line: reply, Says: scenario.Says("already replied")},
		{Name: "a dry run stores nothing", Line: strings.Replace(comment, "safegh", "safegh --dry-run", 1) + `; test ! -e ` + notes},
	}))
}

func TestAnUnknownOutcomeIsReadBack(t *testing.T) {
	refusal := scenario.Says("refused (duplicate)", "acme/widgets/issues/11")
	scenario.Run(t, underStandard([]scenario.Case{
		{Name: "never landed", Faults: scenario.Faults(fakegithub.Fault{Query: "createIssue", Status: 502}), Line: issue + ";" + issue, Writes: "createIssue"},
		{
			Name: "stored", Faults: scenario.Faults(fakegithub.Fault{Query: "createIssue", After: true, Status: 502}),
			Line: issue + ";" + restIssue, Code: 3, Says: refusal, Writes: "createIssue",
		},
		{
			Name: "lands late", Faults: scenario.Faults(fakegithub.Fault{Query: "createIssue", Late: 3 * time.Second, Status: 502}),
			Line: issue + ";" + issue, Code: 3, Says: refusal, Writes: "createIssue",
		},
		{
			Name: "confirmed by pr reply", Faults: scenario.Faults(fakegithub.Fault{Query: "ThreadReply", After: true, Status: 502}),
			Line: reply + `; cat ` + notes + `/*.json`, Says: scenario.Says(`"state":"sent"`), Omits: scenario.Says(`"state":"unknown"`, "It is guarded.\""),
			Writes: "addPullRequestReviewThreadReply",
		},
	}))
}

func TestOfManyAtOnceOneIsSent(t *testing.T) {
	line := `for i in 1 2 3; do ` + issue + ` & ` + restIssue + ` --silent & done; wait`
	once := func(m *scenario.Machine) {
		m.GitHub.SetLatency(100 * time.Millisecond)
		r := m.Run(line)
		if len(m.Arrived()) != 1 || strings.Count(r.Stderr, "refused (duplicate)") != 5 {
			m.T.Errorf("%v arrived\n%s", m.Arrived(), r)
		}
	}
	t.Parallel()
	t.Run("wrapper", func(t *testing.T) {
		m := scenario.NewMachine(t)
		m.Policy(standard)
		once(m)
	})
	t.Run("broker", func(t *testing.T) {
		m := scenario.NewMachine(t)
		m.Serve(scenario.AllowAcme...)
		m.AsBroker(`mkdir -p ~/.config/safegh; echo '` + standard + `' >~/.config/safegh/policy.toml`)
		once(m)
	})
}

func TestAHolderThatIsStoppedAndThenKilled(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Policy(standard)
	m.GitHub.Inject(fakegithub.Fault{Query: "createIssue", After: true, Hang: true})
	holder := m.Bash("exec " + issue + " >printed 2>&1")
	scenario.Check(t, holder.Start())
	t.Cleanup(func() { _ = holder.Process.Kill() })
	for giveUp := time.Now().Add(time.Minute); !slices.Contains(m.Arrived(), "createIssue") && time.Now().Before(giveUp); {
		time.Sleep(20 * time.Millisecond)
	}
	scenario.Check(t, holder.Process.Signal(syscall.SIGSTOP))
	m.Expect(issue, 3, "another safegh is sending the same issue")
	scenario.Check(t, holder.Process.Kill())
	_ = holder.Wait() // it was killed
	m.Expect(issue, 3, "acme/widgets/issues/11")
	m.Expect(`ls `+notes+` | grep flight`, 1)
}

func TestBasicOnlyWarns(t *testing.T) {
	warning := scenario.Says("warning (duplicate)")
	scenario.Run(t, []scenario.Case{
		{Name: "a double", Before: comment, Line: comment, Says: warning, Writes: "addComment", Then: scenario.Logged("sent warned sent")},
		{Name: "notes that cannot be kept", Before: `mkdir -p ~/.local/state/safegh; touch ` + notes, Line: comment, Says: warning, Writes: "addComment"},
		{Name: "off", Policy: "[rules]\nduplicate = \"off\"", Before: restComment, Line: restComment, Omits: warning, Writes: "POST", Requests: 2},
	})
}

func TestAPostIsFoundBehindManyNewerOnes(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Policy(standard)
	m.Must(pull)
	for number := 12; number < 250; number++ {
		m.GitHub.AddPullRequest("acme/widgets", number, "feature/x")
	}
	m.Expect(restPull, 3, "acme/widgets/pull/11")
}

func TestTheGrantInTheHintLetsItThrough(t *testing.T) {
	m := scenario.NewMachine(t)
	m.Policy(standard)
	m.Must(comment)
	if r := m.TypeInto(m.Bash(scenario.Hinted(m, m.Run(comment), "The user")), "y\n"); r.Code != 0 {
		t.Fatal(r)
	}
	m.Must(comment)
}
