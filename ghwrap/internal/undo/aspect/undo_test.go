package aspect_test

import (
	"strings"
	"testing"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/scenario"
)

// A story is a session's writes, their undo, and what GitHub has in the end.
type story struct {
	name      string
	setup     string // run with plain gh
	writes    string
	meanwhile func(*scenario.Machine)
	code      int
	says      string
	look      string // a selection on the repository
	jq, want  string
}

func tell(t *testing.T, stories []story) {
	t.Helper()
	const undo = "safegh undo --session one --yes"
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			m := scenario.NewMachine(t)
			m.GitHub.AddCommit(widgets, otherCommit)
			m.Setenv("CLAUDE_CODE_SESSION_ID", "one")
			m.Setenv("HEAD", fakegithub.HeadCommit)
			m.Setenv("OTHER", otherCommit)
			m.Setenv("API", "repos/"+widgets)
			m.Must("set -e; " + s.setup + "\n" + s.writes)
			if s.meanwhile != nil {
				s.meanwhile(m)
			}
			m.Expect(undo, s.code, s.says)
			sent := len(m.Arrived())
			m.Run(undo)
			if again := m.Arrived()[sent:]; len(again) > 0 {
				t.Errorf("a rerun sent %v", again)
			}
			got := m.Must(`gh api graphql -f query='{r:repository(owner:"acme",name:"widgets"){` + s.look + `}}' --jq '.data.r|` + s.jq + `'`)
			if got = strings.TrimSpace(got); got != s.want {
				t.Errorf("got %q, want %q", got, s.want)
			}
		})
	}
}

// mutate returns a line that sends a mutation on the node whose ID follows it.
func mutate(field string) string {
	return `safegh api graphql -f query='mutation($id:ID!){` + field + `{clientMutationId}}' -f id=`
}

func answers(number int) func(*scenario.Machine) {
	return func(m *scenario.Machine) {
		m.GitHub.AddCommentBy(m.GitHub.Author("hubot"), m.GitHub.Issue(widgets, number), "Answer.")
	}
}

func with(look, jq string, stories ...story) []story {
	for i := range stories {
		stories[i].look, stories[i].jq = look, jq
	}
	return stories
}

func TestUndoingComments(t *testing.T) {
	const (
		first = "It happens on every start."
		see   = "safegh api $API/issues/1/comments; "
	)
	tell(t, with("issue(number:1){comments(first:9){nodes{body}}}", `[.issue.comments.nodes[].body]|join("|")`,
		story{name: "gh", writes: "safegh issue comment 1 -b Mine.", says: "partial", want: first},
		story{name: "REST", writes: "safegh api $API/issues/1/comments -f body=Mine.", want: first},
		story{name: "two", writes: "safegh issue comment 1 -b One.; safegh issue comment 1 -b Two.", want: first},
		story{name: "posted and edited", writes: "safegh issue comment 1 -b One.; safegh issue comment 1 --edit-last -b Two.", want: first},
		story{name: "posted and deleted", writes: "safegh issue comment 1 -b One.; safegh issue comment 1 --delete-last --yes", want: first},
		story{
			name: "before another session's", writes: "safegh issue comment 1 -b One.; CLAUDE_CODE_SESSION_ID=two safegh issue comment 1 -b Two.",
			code: 3, says: "mona has answered it", want: first + "|One.|Two.",
		},
		story{
			name: "answered with no session", writes: "safegh issue comment 1 -b One.; CLAUDE_CODE_SESSION_ID= safegh issue comment 1 -b Two.",
			code: 3, says: "mona has answered it", want: first + "|One.|Two.",
		},
		story{
			name: "answered", writes: "safegh issue comment 1 -b Mine.", meanwhile: answers(1),
			code: 3, says: "hubot has answered it", want: first + "|Mine.|Answer.",
		},
		story{
			name: "answered by the user", writes: "safegh issue comment 1 -b Mine.; gh issue comment 1 -b Answer.",
			code: 3, says: "mona has answered it", want: first + "|Mine.|Answer.",
		},
		story{name: "edited", writes: see + "safegh api -X PATCH $API/issues/comments/$OWN_COMMENT -f body=New.", says: first, want: first},
		story{name: "deleted by REST", writes: see + "safegh api -X DELETE $API/issues/comments/$OWN_COMMENT", says: "anew", want: first},
		story{name: "deleted by gh", writes: "safegh issue comment 1 --delete-last --yes", want: first},
	))
}

func TestUndoingACommentBeforeAReview(t *testing.T) {
	const post = "safegh pr comment 7 -b Mine.; "
	reviews := func(login, at string) func(*scenario.Machine) {
		return func(m *scenario.Machine) {
			m.GitHub.AddReview(widgets, 7, login, "COMMENTED", "No.").Set("author", m.GitHub.Author(login)).Set("submittedAt", at)
		}
	}
	const earlier, later = "2001-01-01T00:00:00Z", "2101-01-01T00:00:00Z"
	tell(t, with("pullRequest(number:7){comments(last:9){nodes{body}}}", `[.pullRequest.comments.nodes[]|select(.body=="Mine.")]|length`,
		story{name: "a person's", writes: post, meanwhile: reviews("hubot", later), code: 3, says: "hubot has answered it", want: "1"},
		story{name: "the user's", writes: post + "sleep 1; gh pr review 7 --comment -b No.", code: 3, says: "mona has answered it", want: "1"},
		story{name: "an earlier one", writes: post, meanwhile: reviews("hubot", earlier), want: "0"},
		story{name: "a bot's", writes: post, meanwhile: reviews("ci[bot]", later), want: "0"},
		story{name: "its own", writes: post + "sleep 1; safegh pr review 7 --request-changes -b No.", want: "0"},
		story{name: "its own reply", writes: post + "sleep 1; safegh api $API/pulls/7/comments/$OWN_THREAD_COMMENT/replies -f body=Done.", want: "0"},
	))
}

func TestUndoingReplies(t *testing.T) {
	tell(t, with("pullRequest(number:7){reviewThreads(first:1){nodes{comments(first:9){totalCount}}}}",
		".pullRequest.reviewThreads.nodes[0].comments.totalCount",
		story{name: "GraphQL", writes: scenario.SeeOwn + "; " + scenario.ReplyTo + "$OWN_THREAD", want: "1"},
		story{name: "REST", writes: "safegh api $API/pulls/7/comments/$OWN_THREAD_COMMENT/replies -f body=Done.", want: "1"},
		story{
			name: "deleted", setup: "id=$(gh api $API/pulls/7/comments/$OWN_THREAD_COMMENT/replies -f body=Done. --jq .id)",
			writes: "safegh api $API/pulls/comments/$id; safegh api -X DELETE $API/pulls/comments/$id", want: "2",
		},
	))
}

func TestUndoingWhatWasOpened(t *testing.T) {
	const create = "safegh issue create -t New -b Reproducible."
	tell(t, with("issues(last:1){nodes{title state}}", `.issues.nodes[0]|.title+" "+.state`,
		story{name: "gh", writes: create, says: "partial", want: "New CLOSED"},
		story{name: "REST", writes: "safegh api $API/issues -f title=New", want: "New CLOSED"},
		story{
			name:   "and worked on",
			writes: "url=$(" + create + "); safegh issue edit $url -t Newer --add-label bug; safegh issue comment $url -b More.",
			want:   "New CLOSED",
		},
		story{name: "answered", writes: create, meanwhile: answers(11), code: 3, says: "hubot has answered it", want: "New OPEN"},
	))
	const branch = "safegh api $API/git/refs -f ref=refs/heads/topic -f sha=$OTHER; "
	tell(t, with("pullRequests(last:1){nodes{title state}}", `.pullRequests.nodes[0]|.title+" "+.state`,
		story{name: "a pull request by gh", writes: branch + "safegh pr create -H topic -t New -b Reproducible.", want: "New CLOSED"},
		story{name: "a pull request by REST", writes: branch + "safegh api $API/pulls -f head=topic -f base=main -f title=New", want: "New CLOSED"},
		story{
			name: "a pull request that was merged", writes: branch + "gh pr merge --squash $(safegh pr create -H topic -t New -b Reproducible.)",
			code: 3, says: "merged", want: "New MERGED",
		},
	))
}

func TestUndoingAPullRequestThatWasReviewed(t *testing.T) {
	const (
		open = "safegh api $API/git/refs -f ref=refs/heads/topic -f sha=$OTHER; " +
			"pull=$API/pulls/$(safegh api $API/pulls -f head=topic -f base=main -f title=New --jq .number); "
		review = " api $pull/reviews -f event=COMMENT -f body=Good."
		thread = " api $pull/comments -f commit_id=$OTHER -f path=widget.go -f subject_type=file -f body=Why?"
		byUser = "mona has answered it in a review"
	)
	reviews := func(login string) func(*scenario.Machine) {
		return func(m *scenario.Machine) {
			m.GitHub.AddReview(widgets, 11, login, "APPROVED", "").Set("author", m.GitHub.Author(login))
		}
	}
	tell(t, with("pullRequests(last:1){nodes{state}}", ".pullRequests.nodes[0].state",
		story{name: "by a person", writes: open, meanwhile: reviews("hubot"), code: 3, says: "hubot has answered it", want: "OPEN"},
		story{name: "by the user", writes: open + "gh" + review, code: 3, says: byUser, want: "OPEN"},
		story{name: "in the user's thread", writes: open + "gh" + thread, code: 3, says: byUser, want: "OPEN"},
		story{name: "by a bot", writes: open, meanwhile: reviews("ci[bot]"), want: "CLOSED"},
		story{name: "by the same session", writes: open + "safegh" + review, code: 3, says: "impossible", want: "CLOSED"},
		story{name: "in the same session's thread", writes: open + "safegh" + thread, want: "CLOSED"},
	))
}

func TestUndoingReviews(t *testing.T) {
	tell(t, with("pullRequest(number:7){reviews(last:1){nodes{state}}}", ".pullRequest.reviews.nodes[0].state",
		story{name: "gh", writes: "safegh pr review 7 --request-changes -b No.", says: "dismiss", want: "DISMISSED"},
		story{name: "REST", writes: "safegh api $API/pulls/7/reviews -f event=REQUEST_CHANGES -f body=No.", want: "DISMISSED"},
		story{name: "only a comment", writes: "safegh pr review 7 --comment -b Hm.", code: 3, says: "impossible", want: "COMMENTED"},
	))
}

func TestUndoingMerges(t *testing.T) {
	tell(t, with("pullRequests(last:9){nodes{title}}", `[.pullRequests.nodes[]|select(.title|startswith("Revert"))]|length`,
		story{name: "gh", writes: "safegh pr merge 7 --squash", says: "reverts", want: "1"},
		story{name: "REST", writes: "safegh api -X PUT $API/pulls/7/merge", want: "1"},
		story{name: "GraphQL", writes: scenario.SeeOwn + "; " + mutate("mergePullRequest(input:{pullRequestId:$id})") + "$OWN_PR", want: "1"},
		story{name: "reviewed first", writes: "safegh pr review 7 --approve; safegh pr merge 7 --squash", says: "these writes merged it", want: "1"},
		story{name: "made ready first", setup: "gh pr ready 7 --undo", writes: "safegh pr ready 7; safegh pr merge 7 --squash", want: "1"},
		story{
			name: "reviewed, and merged by someone else", writes: "safegh pr review 7 --approve; gh pr merge 7 --squash",
			code: 3, says: "has been merged", want: "0",
		},
		story{name: "another was reviewed", writes: "safegh pr review 8 --approve; safegh pr merge 7 --squash", says: "dismiss", want: "1"},
		story{
			name:   "reverted by hand",
			writes: "safegh pr merge 7 --squash; " + strings.TrimPrefix(mutate("revertPullRequest(input:{pullRequestId:$id})"), "safe") + "$OWN_PR",
			want:   "1",
		},
		story{
			name: "auto-merge that has fired", writes: "safegh pr merge 8 --auto --squash",
			meanwhile: func(m *scenario.Machine) { m.GitHub.PullRequest(widgets, 8).Set("state", "MERGED") },
			code:      3, says: "has fired", want: "0",
		},
	))
}

func TestTurningAutoMergeOnAgain(t *testing.T) {
	const arm, disarm = "gh pr merge 8 --auto --squash", "safegh pr merge 8 --disable-auto"
	tell(t, with("pullRequest(number:8){autoMergeRequest{mergeMethod}}", `.pullRequest.autoMergeRequest.mergeMethod // "off"`,
		story{name: "the same head", setup: arm, writes: disarm, want: "SQUASH"},
		story{
			name: "pushed to since", setup: arm, writes: disarm,
			meanwhile: func(m *scenario.Machine) { m.GitHub.Push(widgets, 8, otherCommit) },
			code:      3, says: "pushed since", want: "off",
		},
	))
}

func TestUndoingADeletedLabel(t *testing.T) {
	tell(t, with(`label(name:"bug"){color issues(first:9){totalCount}}`, `.label|"\(.color) \(.issues.totalCount)"`,
		story{name: "gh", writes: "safegh label delete bug --yes", says: "anew", want: "d73a4a 0"},
		story{name: "taken off first", writes: "safegh issue edit 1 --remove-label bug; safegh label delete bug --yes", want: "d73a4a 1"},
		story{
			name: "deleted by someone else", writes: "safegh issue edit 1 --remove-label bug; gh label delete bug --yes",
			code: 3, says: "no longer exists", want: "null null",
		},
	))
}

func TestUndoingRefs(t *testing.T) {
	const (
		create = "gh api $API/git/refs -f ref=refs/heads/topic -f sha=$HEAD; "
		move   = "gh api -X PATCH $API/git/refs/heads/topic -F force=true -f sha="
		see    = `id=$(safegh api graphql -f query='{repository(owner:"acme",name:"widgets"){ref(qualifiedName:"refs/heads/topic"){id}}}'` +
			` --jq .data.repository.ref.id); `
		head = fakegithub.HeadCommit
	)
	tell(t, with(`ref(qualifiedName:"refs/heads/topic"){target{oid}}`, `.ref.target.oid // "none"`,
		story{name: "created", writes: "safe" + create, says: "exact", want: "none"},
		story{name: "moved", setup: create, writes: "safe" + move + "$OTHER", says: head[:7], want: head},
		story{name: "deleted", setup: create, writes: "safegh api -X DELETE $API/git/refs/heads/topic", says: "stay closed", want: head},
		story{name: "created and moved", writes: "safe" + create + "safe" + move + "$OTHER", want: "none"},
		story{name: "moved by GraphQL", setup: create, writes: see + mutate(`updateRef(input:{refId:$id,force:true,oid:"`+otherCommit+`"})`) + "$id", want: head},
		story{name: "deleted by GraphQL", setup: create, writes: see + mutate("deleteRef(input:{refId:$id})") + "$id", want: head},
		story{name: "committed to", setup: create, writes: "safegh api -X PUT $API/contents/a -f message=Add -f content=YQ== -f branch=topic", want: head},
		story{
			name: "deleted with its merge", setup: create + "url=$(gh pr create -H topic -t New -b Reproducible.)",
			writes: "safegh pr merge $url -R acme/widgets --squash -d",
			want:   head,
		},
		story{name: "moved by someone since", writes: "safe" + create + move + "$OTHER", code: 3, want: otherCommit},
		story{
			name: "with someone's pull request", writes: "safe" + create + "gh pr create -H topic -t New -b Reproducible.",
			code: 3, says: "would close", want: head,
		},
	))
}
