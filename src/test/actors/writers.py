"""Two signed-in users and a visitor at once, each with 50 requests of two inserts. Each user's last request fails."""
import logging
import uuid
from concurrent.futures import ThreadPoolExecutor

import django
from django.conf import settings

settings.configure(
    SECRET_KEY="test",
    ALLOWED_HOSTS=["testserver"],
    ROOT_URLCONF=__name__,
    DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "app"}},
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "actors.actor_middleware",
    ],
)
django.setup()
logging.disable(logging.ERROR)

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import models
from django.http import HttpResponse
from django.test import Client
from django.urls import path


class Note(models.Model):
    id = models.TextField(primary_key=True, default=uuid.uuid4)
    author = models.TextField(null=True)

    class Meta:
        app_label = "notes"
        db_table = "note"


def add_notes(request):
    for _ in range(2):
        Note.objects.create(author=request.user.get_username() or None)
    if "fail" in request.GET:
        raise RuntimeError("Its notes must be rolled back.")
    return HttpResponse()


urlpatterns = [path("notes", add_notes)]


def write(name):
    client = Client(raise_request_exception=False)
    if name:
        client.force_login(User.objects.create(username=name))
    for _ in range(50):
        assert client.post("/notes").status_code == 200
    if name:
        assert client.post("/notes?fail").status_code == 500


call_command("migrate", verbosity=0)
with ThreadPoolExecutor(3) as threads:
    list(threads.map(write, ["ann", "o'brien", None]))
