"""usage: python3 with_urllib.py OWNER"""
import os
import sys
import urllib.error
import urllib.request

request = urllib.request.Request(
    f"https://api.github.com/repos/{sys.argv[1]}/widgets/issues/7/comments",
    data=b'{"body": "Rebased on main."}',
    headers={"Authorization": "Bearer " + os.environ["GITHUB_TOKEN"]},
)
try:
    urllib.request.urlopen(request, timeout=60)
except urllib.error.HTTPError as error:
    sys.exit(f"{error}: {error.read().decode()}")
