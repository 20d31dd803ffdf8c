package main

// logHelp is the reference for the log's columns, outcomes, kinds and JSON fields.
const logHelp = `List the log, newest first. In a pipe the columns are tab-separated: local time, outcome,
action, target, rule, and the resulting URL or the reason. At a terminal each entry also
has its ID and what it changed.

--summary takes the same filters, and has no default limit. It shows the latest 12 sessions
and the 5 held writes that have waited longest, however old they are. With --json it prints
them all, as "sessions" and "waiting".

The outcomes are:

  sent        GitHub confirmed it
  failed      GitHub rejected it, or it never left
  unknown     It left, and no answer says whether it landed
  redirected  GitHub pointed elsewhere; the next hop has its own entry
  refused     A rule stopped it
  warned      A rule applied, and let it go on
  cleaned     safegh removed something that an agent had left behind
  saved       The hook kept a copy of uncommitted work
  undone      An undo took something back without a write to GitHub

A write has one or more kinds, which are the same for REST and GraphQL:

  comment   A new comment or reply, or a review that only comments
  review    Giving, editing or dismissing a review, or opening a thread
  approve   Approving a pull request, workflow run, deployment or bypass
  resolve   Resolving a review thread, or opening it again
  create    Making something with no kind of its own, such as an issue
  edit      Changing or reopening such a thing
  label     Changing a label, or what carries it
  close     Closing something, or dismissing an alert
  merge     Merging: at once, by auto-merge or through the queue
  commit    A push, or any other way to add commits or set a branch or tag
  release   Releases, their assets, and packages
  workflow  Runs, checks, statuses and deployments
  secret    Secrets, keys and tokens
  delete    Deleting anything; taking a label off an issue is only "label"
  settings  Settings, variables and every admin action
  other     The rest, such as reactions and stars

With --json each entry has these fields. One that does not apply is empty. Credentials are
masked, and each field is cut to 500 characters.

  version   The format's version, 1
  id        The entry's own name
  time      UTC, in RFC 3339, to the millisecond
  outcome   One of the outcomes above
  action    The mutations, a method and path, or a command; from the hook,
            the agent and its tool; empty for the gate's warnings
  target    Up to ten targets, such as acme/widgets#7; from the hook, the
            command or the paths
  rule      The rule that refused or warned
  url       What was written, if its link is known
  detail    The reason for a refusal, or GitHub's error
  kinds     An array of the write's kinds
  change    One line on what the write changed
  session   The agent session, as the caller names it
  agent     The agent, as the caller names it
  dir       The folder that the command ran in
  branch    That folder's branch
  undoes    An array of the IDs of the entries that this one takes back
  step      The part of them that it takes back, unless that is the whole
  held      The inbox ID under which the write waits, or was approved
  brokerId  The same write's ID in the broker's log
  writes    How many mutations the request held; only if there were several
  uid       The client's user; only in a broker's log
  client    The name of a client that came over a network; its uid is -1`
