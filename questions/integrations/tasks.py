from celery import shared_task

from questions.integrations import sending
from questions.waking import wake


@shared_task
def deliver_webhooks() -> None:
    if sending.send_due():
        wake(deliver_webhooks)
    else:
        sending.forget_old()
