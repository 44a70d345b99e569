from allauth.account import views as accounts
from django.urls import path

from course.classroom import views

# Not all of allauth's routes: the rest need a mail server.
urlpatterns = [
    path("accounts/login/", accounts.login, name="account_login"),
    path("accounts/logout/", accounts.logout, name="account_logout"),
    path("accounts/signup/", accounts.signup, name="account_signup"),
    path("accounts/inactive/", accounts.account_inactive, name="account_inactive"),
    path("accounts/password/change/", accounts.password_change, name="account_change_password"),
    path("accounts/password/set/", accounts.password_set, name="account_set_password"),
    path("sign-in/<str:token>/", views.sign_in_by_link, name="sign-in-link"),
]
