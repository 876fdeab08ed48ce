from django.utils.translation import gettext as _
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from questions.integrations import tokens
from questions.models import User
from questions.models.integrations import ApiToken


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Bearer cqa_...`"""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        token = tokens.use(key)
        if token is None:
            raise AuthenticationFailed(_("This token is unknown or has been revoked."))
        return token.owner, token
