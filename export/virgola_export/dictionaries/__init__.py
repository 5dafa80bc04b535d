"""Write the word lists that the spelling check reads."""
